// A price is what the game's own test of the command gives. It cannot test a piece of road to something that is
// not built yet, so those pieces are reckoned here.

// While a price is asked: { extra, isExact }.
pricing <- null;

function PiecePrice() {
  return GSRoad.GetBuildCost(GSRoad.ROADTYPE_ROAD, GSRoad.BT_ROAD);
}

function ClearingPrice(tile) {
  local testing = GSTestMode();
  local accounts = GSAccounting();
  GSTile.DemolishTile(tile);
  return accounts.GetCosts();
}

// Half a road on `tile`, towards its neighbour. False if none would be built.
function PriceJoin(tile, neighbour) {
  if (!GSMap.IsValidTile(tile) || IsObstacle(tile) || FarEnd(tile) != null || GSTile.IsStationTile(tile)) return false;
  local price = PiecePrice();
  if (IsFlat(neighbour) && GSTile.IsBuildable(neighbour)) {
    local both = RoadPrice(tile, neighbour);
    price = both == null ? 0 : both - price - ClearingPrice(neighbour);
  } else {
    if (GSTile.IsBuildable(tile)) price += ClearingPrice(tile);
    // The half may be there already, and on a slope the game may add a foundation or the other half.
    if (!GSTile.IsBuildable(tile) || !IsFlat(tile)) ::pricing.isExact = false;
  }
  ::pricing.extra += price;
  return price > 0;
}

QUERIES.price <- function (args, company) {
  if (company == null) Refuse("NO_COMPANY");
  ::pricing = { extra = 0, isExact = true };
  local testing = GSTestMode();
  local accounts = GSAccounting();
  COMMANDS[args.of](args);
  return { price = accounts.GetCosts() + ::pricing.extra, isExact = ::pricing.isExact };
}
