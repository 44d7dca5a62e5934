// The company's actions. They run in its name, so it pays, and the game refuses what it would refuse a player.

COMMANDS <- {};

// What the action under way has done: `steps` commands, and whatever it made.
done <- null;

function Check(succeeded) {
  if (!succeeded) Refuse(GSError.GetLastErrorString());
}

function Do(succeeded) {
  Check(succeeded);
  ::done.steps++;
}

function Line(args) {
  local ends = [TileAt(args.x, args.y), TileAt(args.to_x, args.to_y)];
  if ((args.x == args.to_x) == (args.y == args.to_y)) Refuse("NOT_STRAIGHT");
  return ends;
}

function Front(args) {
  return TileAt(args.x + STEPS[args.facing][0], args.y + STEPS[args.facing][1]);
}

// As the game's own window does, a new depot or bay is joined to a road in front of it.
function JoinRoad(tile, front) {
  if (GSRoad.IsRoadTile(front) && !GSRoad.AreRoadTilesConnected(tile, front)) {
    if (::pricing != null) PriceJoin(front, tile);
    else DoAt(GSRoad.BuildRoad(tile, front), [front]);
  }
  ::done.joined <- GSRoad.AreRoadTilesConnected(tile, front);
}

function OwnVehicle(args) {
  if (!GSVehicle.IsValidVehicle(args.vehicle)) Refuse("NO_SUCH_VEHICLE");
  return args.vehicle;
}

// The game's command is a toggle.
function SetStopped(vehicle, stopped) {
  local state = GSVehicle.GetState(vehicle);
  if (stopped == (state == GSVehicle.VS_STOPPED || state == GSVehicle.VS_IN_DEPOT)) Refuse("ALREADY_SO");
  Do(GSVehicle.StartStopVehicle(vehicle));
}

function BuildRoad(from, to) {
  if (!GSRoad.BuildRoad(from, to)) {
    local code = GSError.GetLastErrorString();
    RefuseAt(code, RoadCulprits(from, to));
  }
  ::done.steps++;
}

function CheapestBridge(from, to) {
  local length = GSMap.DistanceManhattan(from, to) + 1;
  local designs = GSBridgeList_Length(length);
  designs.Valuate(GSBridge.GetPrice, length);
  designs.Sort(GSList.SORT_BY_VALUE, GSList.SORT_ASCENDING);
  return designs.IsEmpty() ? null : designs.Begin();
}

function BuildBridge(from, to) {
  local design = CheapestBridge(from, to);
  if (design == null) Refuse("NO_SUCH_BRIDGE");
  if (FarEnd(from) == to) Refuse("ERR_ALREADY_BUILT");
  // The game goes on to build a road piece at each end, and reports only on the last of them.
  local built = GSBridge.BuildBridge(GSVehicle.VT_ROAD, design, from, to);
  local code = GSError.GetLastErrorString();
  if (!built && FarEnd(from) != to) RefuseAt(code, BridgeCulprits(from, to));
  ::done.steps++;
}

COMMANDS.build_road <- function (args) {
  local ends = Line(args);
  BuildRoad(ends[0], ends[1]);
}

COMMANDS.remove_road <- function (args) {
  local ends = Line(args);
  DoAt(GSRoad.RemoveRoad(ends[0], ends[1]), ends);
}

COMMANDS.build_bridge <- function (args) {
  local ends = Line(args);
  BuildBridge(ends[0], ends[1]);
  if (::pricing == null) return;
  local step = StepTowards(ends[0], ends[1]);
  // The game begins at the far end, and stops at a piece that it cannot build.
  if (PriceJoin(ends[1] + step, ends[1])) PriceJoin(ends[0] - step, ends[0]);
}

COMMANDS.build_stop <- function (args) {
  local tile = TileAt(args.x, args.y);
  local front = Front(args);
  local kind = "truck" in args && args.truck ? GSRoad.ROADVEHTYPE_TRUCK : GSRoad.ROADVEHTYPE_BUS;
  local isBay = "bay" in args && args.bay;
  if (isBay) DoAt(GSRoad.BuildRoadStation(tile, front, kind, GSStation.STATION_JOIN_ADJACENT), [tile]);
  else DoAt(GSRoad.BuildDriveThroughRoadStation(tile, front, kind, GSStation.STATION_JOIN_ADJACENT), [tile]);
  ::done.station <- GSStation.GetStationID(tile);
  if (isBay) JoinRoad(tile, front);
  else ::done.joined <- RoadExits(tile).len() > 0;
}

COMMANDS.build_depot <- function (args) {
  local tile = TileAt(args.x, args.y);
  DoAt(GSRoad.BuildRoadDepot(tile, Front(args)), [tile]);
  ::done.depot <- tile;
  JoinRoad(tile, Front(args));
}

COMMANDS.demolish <- function (args) {
  local tile = TileAt(args.x, args.y);
  // Clearing a stop that stands on a road would take the road too.
  DoAt(GSRoad.IsRoadStationTile(tile) ? GSRoad.RemoveRoadStation(tile) : GSTile.DemolishTile(tile), [tile]);
}

COMMANDS.buy_vehicle <- function (args) {
  if (!GSEngine.IsBuildable(args.engine) || GSEngine.GetVehicleType(args.engine) != GSVehicle.VT_ROAD) Refuse("NO_SUCH_ENGINE");
  local cargo = "cargo" in args ? CargoLabelled(args.cargo) : GSEngine.GetCargoType(args.engine);
  local needsRefit = cargo != GSEngine.GetCargoType(args.engine);
  if (needsRefit && !GSEngine.CanRefitCargo(args.engine, cargo)) Refuse("CANNOT_CARRY");
  local round = Round(args, cargo);
  local vehicle = needsRefit
    ? GSVehicle.BuildVehicleWithRefit(args.depot, args.engine, cargo)
    : GSVehicle.BuildVehicle(args.depot, args.engine);
  Do(GSVehicle.IsValidVehicle(vehicle));
  ::done.vehicle <- vehicle;
  if (round.len() == 0) return;
  GiveOrders(vehicle, round);
  SetStopped(vehicle, false);
}

COMMANDS.set_orders <- function (args) {
  local vehicle = OwnVehicle(args);
  GiveOrders(vehicle, Round(args, CargoOf(vehicle, Ids(GSCargoList()))));
}

COMMANDS.start_vehicle <- function (args) {
  SetStopped(OwnVehicle(args), false);
}

COMMANDS.stop_vehicle <- function (args) {
  SetStopped(OwnVehicle(args), true);
}

// A second order to go to a depot would cancel the first.
COMMANDS.send_to_depot <- function (args) {
  local vehicle = OwnVehicle(args);
  local flags = GSOrder.IsGotoDepotOrder(vehicle, GSOrder.ORDER_CURRENT) ? GSOrder.GetOrderFlags(vehicle, GSOrder.ORDER_CURRENT) : 0;
  if ((flags & GSOrder.OF_STOP_IN_DEPOT) != 0) Refuse("ALREADY_SO");
  Do(GSVehicle.SendVehicleToDepot(vehicle));
}

COMMANDS.sell_vehicle <- function (args) {
  Do(GSVehicle.SellVehicle(OwnVehicle(args)));
}

COMMANDS.set_loan <- function (args) {
  if (args.amount % GSCompany.GetLoanInterval() != 0 || args.amount > GSCompany.GetMaxLoanAmount()) Refuse("BAD_LOAN");
  if (args.amount == GSCompany.GetLoanAmount()) Refuse("ALREADY_SO");
  if (GSCompany.GetLoanAmount() - args.amount > max(0, GSCompany.GetBankBalance(GSCompany.COMPANY_SELF))) Refuse("ERR_NOT_ENOUGH_CASH");
  Do(GSCompany.SetLoanAmount(args.amount));
}
