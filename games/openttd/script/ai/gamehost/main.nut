// Decides nothing. It changes orders as the game script asks on signs (game/gamehost/orders.nut).
class GamehostClerk extends AIController {
  function Start() {
    while (true) {
      // Unread events would pile up.
      while (AIEventController.IsEventWaiting()) AIEventController.GetNextEvent();
      foreach (sign, _ in AISignList()) this.Read(sign);
      this.Sleep(1);
    }
  }

  function Save() { return {}; }
  function Load(version, data) {}

  function Read(sign) {
    local text = AISign.GetName(sign);
    foreach (verb in ["visit", "fill", "drop"]) {
      local start = "gamehost " + verb + " ";
      if (text == null || text.find(start) != 0) continue;
      local vehicle = text.slice(start.len()).tointeger();
      local flags = AIOrder.OF_NON_STOP_INTERMEDIATE | (verb == "fill" ? AIOrder.OF_FULL_LOAD_ANY : 0);
      if (verb == "drop") AIOrder.RemoveOrder(vehicle, 0);
      else AIOrder.AppendOrder(vehicle, AISign.GetLocation(sign), flags);
      AISign.RemoveSign(sign);
    }
  }
}
