// In OpenTTD 13.0 a game script cannot change orders, and an AI cannot hear the admin port. So each change is
// written on a sign of the company's, which its AI (ai/gamehost/main.nut) carries out and then takes down.

const CLERK_TICKS = 100;

function AskClerk(vehicle, tile, errand, ordersAfter) {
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

function IsBus(vehicle) {
  foreach (cargo in Ids(GSCargoList())) {
    if (GSVehicle.GetCapacity(vehicle, cargo) > 0 && GSCargo.HasCargoClass(cargo, GSCargo.CC_PASSENGERS)) return true;
  }
  return false;
}

function OrderFor(station, vehicle, args) {
  if (!GSStation.IsValidStation(station)) Refuse("NO_SUCH_STATION");
  // A station's name may stand on a tile that is no longer part of it.
  local tiles = GSTileList_StationType(station, IsBus(vehicle) ? GSStation.STATION_BUS_STOP : GSStation.STATION_TRUCK_STOP);
  if (tiles.IsEmpty()) Refuse("WRONG_STOP");
  local verb = "full_load" in args && Holds(args.full_load, station) ? "fill" : "visit";
  return { tile = tiles.Begin(), errand = "gamehost " + verb + " " + vehicle };
}

// Every new order is checked before the first is given, and given before an old one is dropped.
COMMANDS.set_orders <- function (args) {
  local vehicle = OwnVehicle(args);
  if ("full_load" in args) foreach (station in args.full_load) if (!Holds(args.stations, station)) Refuse("NOT_IN_ROUND");
  local orders = [];
  foreach (station in args.stations) orders.append(OrderFor(station, vehicle, args));
  local count = GSOrder.GetOrderCount(vehicle);
  foreach (order in orders) AskClerk(vehicle, order.tile, order.errand, ++count);
  while (count > orders.len()) AskClerk(vehicle, orders[0].tile, "gamehost drop " + vehicle, --count);
}
