// The game does not say which tile made it refuse a build, so that is worked out here.

const TILES_NAMED = 6;

function IsObstacle(tile) {
  return !GSTile.IsBuildable(tile) && !GSRoad.IsRoadTile(tile) && FarEnd(tile) == null;
}

function RefuseAt(code, tiles) {
  local refusal = { refused = code, tiles = [] };
  if (code == "ERR_NOT_ENOUGH_CASH" || code == "ERR_ALREADY_BUILT") throw refusal;
  foreach (tile in tiles) {
    if (refusal.tiles.len() < TILES_NAMED) refusal.tiles.append({ at = Place(tile), symbol = Symbol(tile), corners = Corners(tile) });
  }
  throw refusal;
}

function DoAt(succeeded, tiles) {
  if (!succeeded) RefuseAt(GSError.GetLastErrorString(), tiles);
  ::done.steps++;
}

// The price of a road that is not built. Null if the game would refuse it, and 0 if it is there.
function RoadPrice(from, to) {
  local testing = GSTestMode();
  local accounts = GSAccounting();
  if (GSRoad.BuildRoad(from, to)) return accounts.GetCosts();
  return GSError.GetLastError() == GSError.ERR_ALREADY_BUILT ? 0 : null;
}

// The first tile that stops a straight road, and then whatever else stands on its line.
function RoadCulprits(from, to) {
  local step = StepTowards(from, to);
  local length = GSMap.DistanceManhattan(from, to);
  local good = 0;
  for (local bad = length; bad - good > 1;) {
    local middle = (good + bad) / 2;
    if (RoadPrice(from, from + middle * step) == null) bad = middle;
    else good = middle;
  }
  // The road reaches the middle of `last`. The fault lies in its far half, or in the near half of `next`.
  local last = from + good * step;
  local next = last + step;
  local culprits = [LeavesBadly(last, step, good == 0) ? last : next];
  for (local at = good + 1; at <= length; at++) {
    local tile = from + at * step;
    if (tile != culprits[0] && IsObstacle(tile)) culprits.append(tile);
  }
  return culprits;
}

function LeavesBadly(tile, step, isFirst) {
  if (GSRoad.AreRoadTilesConnected(tile, tile + step)) return false;
  if (IsDeadEnd(tile)) return Entrance(tile) != tile + step;
  if (IsObstacle(tile)) return true;
  if (IsObstacle(tile + step)) return false;
  if (!isFirst && GSRoad.CanBuildConnectedRoadPartsHere(tile, tile - step, tile + step) == 0) return true;
  // If the next tile takes a road from its other side, it is sound.
  return GSMap.IsValidTile(tile + 2 * step) && RoadPrice(tile + step, tile + 2 * step) != null
    && (GSTile.IsBuildable(tile + step) || !GSTile.IsBuildable(tile) || !IsFlat(tile));
}

// What stands on or between the ramps; if nothing does, the ramps themselves, whose heights the reply gives.
function BridgeCulprits(from, to) {
  local culprits = [];
  local step = StepTowards(from, to);
  for (local tile = from; tile != to + step; tile += step) {
    local symbol = Symbol(tile);
    local isRamp = tile == from || tile == to;
    if (isRamp ? !GSTile.IsBuildable(tile) : "HISD".find(symbol) != null) culprits.append(tile);
  }
  return culprits.len() > 0 ? culprits : [from, to];
}
