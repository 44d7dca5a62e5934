// In OpenTTD 13 a game script cannot change orders, and an AI cannot hear the admin port. So there each change is
// written on a sign of the company's, which its AI (ai/gamehost/main.nut) carries out and then takes down.

const CLERK_TICKS = 100;

function NeedsClerk() {
  return !("AppendOrder" in GSOrder);
}

function ChangeOrders(vehicle, tile, verb, ordersAfter) {
  if (NeedsClerk()) return AskClerk(vehicle, tile, verb, ordersAfter);
  local flags = GSOrder.OF_NON_STOP_INTERMEDIATE | (verb == "fill" ? GSOrder.OF_FULL_LOAD_ANY : 0);
  if (!(verb == "drop" ? GSOrder.RemoveOrder(vehicle, 0) : GSOrder.AppendOrder(vehicle, tile, flags))) Refuse("ORDER_REFUSED");
  ::done.steps++;
}

function AskClerk(vehicle, tile, verb, ordersAfter) {
  local errand = "gamehost " + verb + " " + vehicle;
  local sign = GSSign.BuildSign(tile, errand);
  Check(GSSign.IsValidSign(sign));
  // An AI does not run during a pause.
  for (local waited = 0; waited < CLERK_TICKS && GSSign.GetName(sign) == errand; waited += GSGame.IsPaused() ? 0 : 1) {
    GSController.Sleep(1);
  }
  local unread = GSSign.GetName(sign) == errand;
  if (unread) GSSign.RemoveSign(sign);
  if (GSOrder.GetOrderCount(vehicle) != ordersAfter) Refuse(unread ? "NO_CLERK" : "ORDER_REFUSED");
  ::done.steps++;
}

function Holds(ids, wanted) {
  foreach (id in ids) if (id == wanted) return true;
  return false;
}

// Checks a whole round, so that nothing is bought or changed for one that cannot be driven.
function Round(args, cargo) {
  local isBus = GSCargo.HasCargoClass(cargo, GSCargo.CC_PASSENGERS);
  local stations = "stations" in args ? args.stations : [];
  local full = "full_load" in args ? args.full_load : [];
  foreach (station in full) if (!Holds(stations, station)) Refuse("NOT_IN_ROUND");
  local round = [];
  foreach (station in stations) {
    if (!GSStation.IsValidStation(station)) Refuse("NO_SUCH_STATION");
    // A station's name may stand on a tile that is no longer part of it.
    local tiles = GSTileList_StationType(station, isBus ? GSStation.STATION_BUS_STOP : GSStation.STATION_TRUCK_STOP);
    if (tiles.IsEmpty()) Refuse("WRONG_STOP");
    round.append({ tile = tiles.Begin(), verb = Holds(full, station) ? "fill" : "visit" });
  }
  return round;
}

// The new orders are given before the old ones are dropped, so the vehicle is never without.
function GiveOrders(vehicle, round) {
  local count = GSOrder.GetOrderCount(vehicle);
  foreach (order in round) ChangeOrders(vehicle, order.tile, order.verb, ++count);
  while (count > round.len()) ChangeOrders(vehicle, round[0].tile, "drop", --count);
}
