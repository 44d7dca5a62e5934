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
  if (!IsOnMap(x, y)) Refuse("OFF_MAP");
  return GSMap.GetTileIndex(x, y);
}

function Place(tile) {
  return [GSMap.GetTileX(tile), GSMap.GetTileY(tile)];
}

function Beside(tile, direction) {
  return tile + STEPS[direction][0] + STEPS[direction][1] * GSMap.GetMapSizeX();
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
  if (GSTile.IsBuildable(tile)) return GSTile.GetSlope(tile) == GSTile.SLOPE_FLAT ? "." : "^";
  if (GSTile.HasTransportType(tile, GSTile.TRANSPORT_RAIL)) return "=";
  return GSIndustry.IsValidIndustry(GSIndustry.GetIndustryID(tile)) ? "I" : "H";
}
