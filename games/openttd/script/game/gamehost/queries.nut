// Questions. None of them issues a command, so they are answered while the game is paused.

const SCRIPT_PROTOCOL = 1;
const LIST_ROWS = 20;
const ROUTE_TILES = 20000;

QUERIES <- {};

function Ids(list) {
  list.Sort(GSList.SORT_BY_ITEM, GSList.SORT_ASCENDING);
  local ids = [];
  foreach (id, _ in list) ids.append(id);
  return ids;
}

function Labels(cargoes) {
  local labels = [];
  foreach (cargo in Ids(cargoes)) labels.append(GSCargo.GetCargoLabel(cargo));
  return labels;
}

function Passengers() {
  foreach (cargo in Ids(GSCargoList())) if (GSCargo.GetTownEffect(cargo) == GSCargo.TE_PASSENGERS) return cargo;
  return 0;
}

function StationOf(station, cargoes) {
  local waiting = {};
  foreach (cargo in cargoes) {
    if (!GSStation.HasCargoRating(station, cargo)) continue;
    local figures = [GSStation.GetCargoWaiting(station, cargo), GSStation.GetCargoRating(station, cargo)];
    waiting[GSCargo.GetCargoLabel(cargo)] <- figures;
  }
  return {
    id = station,
    name = GSStation.GetName(station),
    at = Place(GSStation.GetLocation(station)),
    bus = GSStation.HasStationType(station, GSStation.STATION_BUS_STOP),
    truck = GSStation.HasStationType(station, GSStation.STATION_TRUCK_STOP),
    accepts = Labels(GSCargoList_StationAccepting(station)),
    waiting = waiting,
  };
}

// An order of another kind than a stop at a station has no station.
function OrdersOf(vehicle) {
  local orders = [];
  for (local place = 0; place < GSOrder.GetOrderCount(vehicle); place++) {
    local isStop = GSOrder.IsGotoStationOrder(vehicle, place);
    local station = isStop ? GSStation.GetStationID(GSOrder.GetOrderDestination(vehicle, place)) : null;
    orders.append([station, isStop && (GSOrder.GetOrderFlags(vehicle, place) & GSOrder.OF_FULL_LOAD) != 0]);
  }
  return orders;
}

function CargoOf(vehicle, cargoes) {
  foreach (cargo in cargoes) if (GSVehicle.GetCapacity(vehicle, cargo) > 0) return cargo;
  return cargoes[0];
}

function VehicleOf(vehicle, cargoes) {
  local carried = CargoOf(vehicle, cargoes);
  return {
    id = vehicle,
    engine = GSVehicle.GetEngineType(vehicle),
    cargo = GSCargo.GetCargoLabel(carried),
    capacity = GSVehicle.GetCapacity(vehicle, carried),
    load = GSVehicle.GetCargoLoad(vehicle, carried),
    state = GSVehicle.GetState(vehicle),
    at = Place(GSVehicle.GetLocation(vehicle)),
    orders = OrdersOf(vehicle),
    profit = [GSVehicle.GetProfitThisYear(vehicle), GSVehicle.GetProfitLastYear(vehicle)],
    daysLeft = GSVehicle.GetAgeLeft(vehicle),
  };
}

function QuarterOf(company, quartersAgo) {
  return {
    income = GSCompany.GetQuarterlyIncome(company, quartersAgo),
    expenses = -GSCompany.GetQuarterlyExpenses(company, quartersAgo),
    delivered = GSCompany.GetQuarterlyCargoDelivered(company, quartersAgo),
    value = GSCompany.GetQuarterlyCompanyValue(company, quartersAgo),
  };
}

function CompanyOf(company) {
  local cargoes = Ids(GSCargoList());
  local stations = [];
  foreach (station in Ids(GSStationList(GSStation.STATION_ANY))) stations.append(StationOf(station, cargoes));
  local depots = [];
  foreach (tile in Ids(GSDepotList(GSTile.TRANSPORT_ROAD))) depots.append({ id = tile, at = Place(tile) });
  local vehicles = [];
  foreach (vehicle in Ids(GSVehicleList())) {
    if (GSVehicle.GetVehicleType(vehicle) == GSVehicle.VT_ROAD) vehicles.append(VehicleOf(vehicle, cargoes));
  }
  return {
    name = GSCompany.GetName(company),
    money = GSCompany.GetBankBalance(company),
    loan = GSCompany.GetLoanAmount(),
    maxLoan = GSCompany.GetMaxLoanAmount(),
    loanStep = GSCompany.GetLoanInterval(),
    quarter = QuarterOf(company, 0),
    lastQuarter = QuarterOf(company, 1),
    stations = stations,
    depots = depots,
    vehicles = vehicles,
  };
}

// One page of a list: the nearest to x and y first, or else the largest.
function Listed(list, args, distance, size, describe) {
  if ("x" in args) list.Valuate(distance, TileAt(args.x, args.y));
  else list.Valuate(size);
  list.Sort(GSList.SORT_BY_VALUE, "x" in args);
  local total = list.Count();
  local toSkip = "offset" in args ? args.offset : 0;
  local rows = [];
  foreach (id, _ in list) {
    if (rows.len() == LIST_ROWS) break;
    if (toSkip-- <= 0) rows.append(describe(id));
  }
  return { total = total, rows = rows };
}

function CargoLabelled(label) {
  foreach (cargo in Ids(GSCargoList())) if (GSCargo.GetCargoLabel(cargo) == label) return cargo;
  Refuse("NO_SUCH_CARGO");
}

function Production(industry) {
  local made = {};
  foreach (cargo in Ids(GSCargoList_IndustryProducing(industry))) {
    made[GSCargo.GetCargoLabel(cargo)] <- GSIndustry.GetLastMonthProduction(industry, cargo);
  }
  return made;
}

QUERIES.hello <- function (args, company) {
  return { protocol = SCRIPT_PROTOCOL, hasCompany = company != null };
}

QUERIES.state <- function (args, company) {
  local day = GSDate.GetCurrentDate();
  return {
    day = day,
    actions = ::actionsDone,
    date = [GSDate.GetYear(day), GSDate.GetMonth(day), GSDate.GetDayOfMonth(day)],
    firstYear = GSGameSettings.GetValue("game_creation.starting_year"),
    paused = GSGame.IsPaused(),
    waits = ::clock.waits,
    size = [GSMap.GetMapSizeX(), GSMap.GetMapSizeY()],
    towns = GSTown.GetTownCount(),
    industries = GSIndustry.GetIndustryCount(),
    company = company == null ? null : CompanyOf(company),
  };
}

QUERIES.quarters <- function (args, company) {
  local quarters = [];
  for (local ago = GSCompany.EARLIEST_QUARTER; company != null && ago >= 0; ago--) quarters.append(QuarterOf(company, ago));
  return quarters;
}

QUERIES.towns <- function (args, company) {
  return Listed(GSTownList(), args, GSTown.GetDistanceManhattanToTile, GSTown.GetPopulation, function (town) {
    return {
      name = GSTown.GetName(town),
      at = Place(GSTown.GetLocation(town)),
      population = GSTown.GetPopulation(town),
      passengers = GSTown.GetLastMonthProduction(town, Passengers()),
    };
  });
}

QUERIES.industries <- function (args, company) {
  local list = GSIndustryList();
  if ("cargo" in args) {
    list = GSIndustryList_CargoProducing(CargoLabelled(args.cargo));
    list.AddList(GSIndustryList_CargoAccepting(CargoLabelled(args.cargo)));
  }
  local size = function (industry) {
    local total = 0;
    foreach (amount in Production(industry)) total += amount;
    return total;
  };
  return Listed(list, args, GSIndustry.GetDistanceManhattanToTile, size, function (industry) {
    return {
      kind = GSIndustryType.GetName(GSIndustry.GetIndustryType(industry)),
      at = Place(GSIndustry.GetLocation(industry)),
      makes = Production(industry),
      accepts = Labels(GSCargoList_IndustryAccepting(industry)),
    };
  });
}

QUERIES.engines <- function (args, company) {
  local engines = [];
  foreach (engine in Ids(GSEngineList(GSVehicle.VT_ROAD))) {
    if (!GSEngine.IsBuildable(engine) || !GSEngine.HasPowerOnRoad(engine, GSRoad.ROADTYPE_ROAD)) continue;
    local refits = GSCargoList();
    foreach (cargo in Ids(GSCargoList())) {
      if (cargo == GSEngine.GetCargoType(engine) || !GSEngine.CanRefitCargo(engine, cargo)) refits.RemoveItem(cargo);
    }
    engines.append({
      id = engine,
      name = GSEngine.GetName(engine),
      cargo = GSCargo.GetCargoLabel(GSEngine.GetCargoType(engine)),
      refits = Labels(refits),
      capacity = GSEngine.GetCapacity(engine),
      speed = GSEngine.GetMaxSpeed(engine),
      price = GSEngine.GetPrice(engine),
      runningCost = GSEngine.GetRunningCost(engine),
    });
  }
  return engines;
}

QUERIES.map <- function (args, company) {
  TileAt(args.x, args.y);
  local left = max(0, args.x - args.radius);
  local top = max(0, args.y - args.radius);
  local rows = [];
  local heights = [];
  for (local y = top; y <= min(GSMap.GetMapSizeY() - 1, args.y + args.radius); y++) {
    local row = "";
    heights.append([]);
    for (local x = left; x <= min(GSMap.GetMapSizeX() - 1, args.x + args.radius); x++) {
      row += IsOnMap(x, y) ? Symbol(GSMap.GetTileIndex(x, y)) : "#";
      heights.top().append(IsOnMap(x, y) ? GSTile.GetMinHeight(GSMap.GetTileIndex(x, y)) : null);
    }
    rows.append(row);
  }
  return { left = left, top = top, rows = rows, heights = heights };
}

// The tiles for the picture: around x,y, or else around the largest town.
QUERIES.ground <- function (args, company) {
  local size = [GSMap.GetMapSizeX(), GSMap.GetMapSizeY()];
  local list = GSTownList();
  list.Valuate(GSTown.GetPopulation);
  list.Sort(GSList.SORT_BY_VALUE, false);
  local centre = "x" in args ? [args.x, args.y] : list.IsEmpty() ? [0, 0] : Place(GSTown.GetLocation(list.Begin()));
  local left = max(0, min(centre[0] - args.width / 2, size[0] - args.width));
  local top = max(0, min(centre[1] - args.height / 2, size[1] - args.height));
  local rows = [];
  for (local y = top; y < min(size[1], top + args.height); y++) {
    local row = "";
    for (local x = left; x < min(size[0], left + args.width); x++) {
      local tile = GSMap.GetTileIndex(x, y);
      row += GSMap.IsValidTile(tile) ? Symbol(tile) : "#";
    }
    rows.append(row);
  }
  list.Valuate(GSTown.GetDistanceManhattanToTile, GSMap.GetTileIndex(centre[0], centre[1]));
  list.KeepBelowValue(args.width);
  local towns = [];
  foreach (town in Ids(list)) towns.append({ name = GSTown.GetName(town), at = Place(GSTown.GetLocation(town)) });
  return { left = left, top = top, rows = rows, size = size, towns = towns };
}

QUERIES.tile <- function (args, company) {
  local tile = TileAt(args.x, args.y);
  local reach = GSStation.GetCoverageRadius(GSStation.STATION_BUS_STOP);
  local accepts = [];
  local supplies = {};
  foreach (cargo in Ids(GSCargoList())) {
    // A station takes a cargo once the eighths around it add up to a whole.
    if (GSTile.GetCargoAcceptance(tile, cargo, 1, 1, reach) >= 8) accepts.append(GSCargo.GetCargoLabel(cargo));
    local sources = GSTile.GetCargoProduction(tile, cargo, 1, 1, reach);
    if (sources > 0) supplies[GSCargo.GetCargoLabel(cargo)] <- sources;
  }
  local owner = GSTile.GetOwner(tile);
  local town = GSTile.GetTownAuthority(tile);
  local farEnd = FarEnd(tile);
  return {
    symbol = Symbol(tile),
    corners = Corners(tile),
    exits = RoadExits(tile),
    farEnd = farEnd == null ? null : Place(farEnd),
    owner = owner == GSCompany.COMPANY_INVALID ? null : GSCompany.GetName(owner),
    town = GSTown.IsValidTown(town) ? GSTown.GetName(town) : null,
    accepts = accepts,
    supplies = supplies,
  };
}

// Follows existing roads outwards, a tile at a time, so the first arrival is by the fewest tiles.
QUERIES.route <- function (args, company) {
  local start = TileAt(args.x, args.y);
  local goal = TileAt(args.to_x, args.to_y);
  local lengths = { [start] = 0 };
  local queue = [start];
  local nearest = start;
  for (local next = 0; next < queue.len() && next < ROUTE_TILES; next++) {
    local tile = queue[next];
    if (GSMap.DistanceManhattan(tile, goal) < GSMap.DistanceManhattan(nearest, goal)) nearest = tile;
    if (tile == goal) return { length = lengths[tile] };
    local onward = FarEnd(tile) == null ? [] : [FarEnd(tile)];
    foreach (direction in RoadExits(tile)) onward.append(Beside(tile, direction));
    foreach (neighbour in onward) {
      if (neighbour in lengths) continue;
      lengths[neighbour] <- lengths[tile] + GSMap.DistanceManhattan(tile, neighbour);
      queue.append(neighbour);
    }
  }
  return { nearest = Place(nearest), gaveUp = queue.len() > ROUTE_TILES };
}
