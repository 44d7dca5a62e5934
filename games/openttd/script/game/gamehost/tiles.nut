// Directions are those of the agent's map, where x grows to the east and y to the south.
STEPS <- { north = [0, -1], east = [1, 0], south = [0, 1], west = [-1, 0] };

function Refuse(code) {
  throw { refused = code };
}

function IsOnMap(x, y) {
  return x >= 0 && y >= 0 && x < GSMap.GetMapSizeX() && y < GSMap.GetMapSizeY()
    && GSMap.IsValidTile(GSMap.GetTileIndex(x, y));
}

// GetTileIndex checks nothing: an x past the edge would name a tile of the next row.
function TileAt(x, y) {
  if (!IsOnMap(x, y)) throw { refused = "OFF_MAP", tiles = [{ at = [x, y], symbol = "#" }] };
  return GSMap.GetTileIndex(x, y);
}

function Place(tile) {
  return [GSMap.GetTileX(tile), GSMap.GetTileY(tile)];
}

function Beside(tile, direction) {
  return tile + STEPS[direction][0] + STEPS[direction][1] * GSMap.GetMapSizeX();
}

function StepTowards(from, to) {
  return (to - from) / GSMap.DistanceManhattan(from, to);
}

function IsFlat(tile) {
  return GSTile.GetSlope(tile) == GSTile.SLOPE_FLAT;
}

// The game calls the corner with the least x and y north; on the agent's map that is the north-west one.
function Corners(tile) {
  local heights = [];
  foreach (corner in [GSTile.CORNER_N, GSTile.CORNER_W, GSTile.CORNER_S, GSTile.CORNER_E]) {
    heights.append(GSTile.GetCornerHeight(tile, corner));
  }
  return heights;
}

// A depot or a bay.
function IsDeadEnd(tile) {
  return GSRoad.IsRoadDepotTile(tile) || (GSRoad.IsRoadStationTile(tile) && !GSRoad.IsDriveThroughRoadStationTile(tile));
}

function Entrance(tile) {
  return GSRoad.IsRoadDepotTile(tile) ? GSRoad.GetRoadDepotFrontTile(tile) : GSRoad.GetRoadStationFrontTile(tile);
}

function RoadExits(tile) {
  local exits = [];
  foreach (direction in ["north", "east", "south", "west"]) {
    if (GSRoad.AreRoadTilesConnected(tile, Beside(tile, direction))) exits.append(direction);
  }
  return exits;
}

function FarEnd(tile) {
  if (!GSTile.HasTransportType(tile, GSTile.TRANSPORT_ROAD)) return null;
  if (GSBridge.IsBridgeTile(tile)) return GSBridge.GetOtherBridgeEnd(tile);
  return GSTunnel.IsTunnelTile(tile) ? GSTunnel.GetOtherTunnelEnd(tile) : null;
}

function RoadSymbol(tile) {
  local alongX = false;
  local alongY = false;
  foreach (direction in RoadExits(tile)) {
    if (STEPS[direction][0] != 0) alongX = true;
    else alongY = true;
  }
  return alongX == alongY ? "+" : alongX ? "-" : "|";
}

function Symbol(tile) {
  if (GSTile.IsStationTile(tile)) return "S";
  if (GSRoad.IsRoadDepotTile(tile)) return "D";
  if (FarEnd(tile) != null) return "B";
  if (GSRoad.IsRoadTile(tile)) return RoadSymbol(tile);
  if (GSTile.IsWaterTile(tile)) return "~";
  if (GSTile.IsBuildable(tile)) return IsFlat(tile) ? "." : "^";
  if (GSTile.HasTransportType(tile, GSTile.TRANSPORT_RAIL)) return "=";
  return GSIndustry.IsValidIndustry(GSIndustry.GetIndustryID(tile)) ? "I" : "H";
}
