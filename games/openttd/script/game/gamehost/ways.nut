// Finds a road between two places with A*, asking the game about each piece, and builds it.

// A search ends before the pack stops waiting for it.
const SEARCH_TICKS = 500;
const LONGEST_BRIDGE = 24;
const END_RADIUS = 6;

// What the search counts for a tile. Money is counted in pieces of road, of which a plain tile has two.
WEIGHTS <- { tile = 8, bend = 4, slope = 3, slopedBend = 30, bridge = 20, estimate = 12 };

// A house or an industry stands for the nearest tile that a road can reach, and a road is better than open land.
function EndNear(tile) {
  if (!IsObstacle(tile) || IsDeadEnd(tile)) return tile;
  local best = null;
  local place = Place(tile);
  for (local y = place[1] - END_RADIUS; y <= place[1] + END_RADIUS; y++) {
    for (local x = place[0] - END_RADIUS; x <= place[0] + END_RADIUS; x++) {
      if (!IsOnMap(x, y) || IsObstacle(GSMap.GetTileIndex(x, y))) continue;
      local near = GSMap.GetTileIndex(x, y);
      local distance = 2 * GSMap.DistanceManhattan(tile, near) - (GSRoad.IsRoadTile(near) ? 3 : 0);
      if (best == null || distance < best.distance) best = { tile = near, distance = distance };
    }
  }
  if (best == null) RefuseAt("NO_WAY", [tile]);
  return best.tile;
}

function BridgePrice(from, to) {
  local design = CheapestBridge(from, to);
  local testing = GSTestMode();
  local accounts = GSAccounting();
  return design != null && GSBridge.BuildBridge(GSVehicle.VT_ROAD, design, from, to) ? accounts.GetCosts() : null;
}

// A node is { tile, step, cost, before, how }: `how` it was reached is "old", "road" or "bridge".
class WaySearch {
  goal = null;
  open = null;
  costs = null;
  steps = null;
  piece = null;

  constructor(goal) {
    this.goal = goal;
    this.open = GSPriorityQueue();
    this.costs = {};
    this.steps = [1, -1, GSMap.GetMapSizeX(), -GSMap.GetMapSizeX()];
    this.piece = max(1, PiecePrice());
  }

  function From(start) {
    local deadline = GSController.GetTick() + SEARCH_TICKS;
    local nearest = start;
    this.open.Insert({ tile = start, step = 0, cost = 0, before = null, how = "old" }, 0);
    while (!this.open.IsEmpty() && GSController.GetTick() < deadline) {
      local node = this.open.Pop();
      if (node.tile == this.goal) return node;
      if (node.before != null && this.costs[node.tile + ":" + node.step] < node.cost) continue;
      if (GSMap.DistanceManhattan(node.tile, this.goal) < GSMap.DistanceManhattan(nearest, this.goal)) nearest = node.tile;
      this.Expand(node);
    }
    RefuseAt(this.open.IsEmpty() ? "NO_WAY" : "WAY_TOO_FAR", [nearest]);
  }

  function Reach(before, tile, step, cost, how) {
    local key = tile + ":" + step;
    cost += before.cost;
    // The estimate is too high along existing roads, so a tile is not opened again for a small gain.
    if (key in this.costs && this.costs[key] <= cost + WEIGHTS.tile) return;
    this.costs[key] <- cost;
    local node = { tile = tile, step = step, cost = cost, before = before, how = how };
    this.open.Insert(node, cost + WEIGHTS.estimate * GSMap.DistanceManhattan(tile, this.goal));
  }

  function Expand(node) {
    local tile = node.tile;
    local farEnd = FarEnd(tile);
    if (farEnd != null) {
      local across = StepTowards(tile, farEnd);
      if (node.step != -across) this.Reach(node, farEnd, across, WEIGHTS.tile * GSMap.DistanceManhattan(tile, farEnd), "old");
      if (node.step != across) this.Step(node, -across);
    } else if (node.how == "bridge") {
      this.Step(node, node.step);
    } else {
      foreach (step in this.steps) if (step != -node.step) this.Step(node, step);
      if (node.how == "road" && GSTile.IsBuildable(tile)) this.Span(node);
    }
  }

  function Step(node, step) {
    local tile = node.tile;
    local next = tile + step;
    if (!GSMap.IsValidTile(next) || (IsObstacle(next) && next != this.goal)) return;
    local farEnd = FarEnd(next);
    if (farEnd != null && StepTowards(next, farEnd) != step) return;
    local bends = node.step != 0 && step != node.step;
    local cost = WEIGHTS.tile + (bends ? WEIGHTS.bend : 0) + (IsFlat(next) ? 0 : WEIGHTS.slope);
    if (GSRoad.AreRoadTilesConnected(tile, next)) return this.Reach(node, next, step, cost, "old");
    if (node.step != 0 && node.how != "bridge" && FarEnd(tile) == null && !IsFlat(tile)) {
      // A bridge is built before its roads, so either half of a tile may come first.
      local behind = tile - node.step;
      if (GSRoad.CanBuildConnectedRoadPartsHere(tile, behind, next) <= 0) return;
      if (GSRoad.CanBuildConnectedRoadPartsHere(tile, next, behind) <= 0) return;
      if (bends) cost += WEIGHTS.slopedBend;
    }
    local price = RoadPrice(tile, next);
    // A road that is there and yet does not lead on is a one-way road.
    if (price != null && price > 0) this.Reach(node, next, step, cost + price / this.piece, "road");
  }

  // Over water, rail or whatever else the game lets a bridge cross, to the first tiles that take a ramp.
  function Span(node) {
    if (!GSMap.IsValidTile(node.tile + node.step) || !IsObstacle(node.tile + node.step)) return;
    local landings = 0;
    for (local length = 2; length <= LONGEST_BRIDGE && landings < 2; length++) {
      local end = node.tile + length * node.step;
      if (!GSMap.IsValidTile(end)) return;
      if (!GSTile.IsBuildable(end)) continue;
      landings++;
      local price = BridgePrice(node.tile, end);
      if (price != null) this.Reach(node, end, node.step, WEIGHTS.bridge + WEIGHTS.tile * length + price / this.piece, "bridge");
    }
  }
}

// The way as straight parts { how, from, to }, in order.
function FindWay(args) {
  local start = EndNear(TileAt(args.x, args.y));
  local goal = EndNear(TileAt(args.to_x, args.to_y));
  local parts = [];
  local length = 0;
  for (local node = WaySearch(goal).From(start); node.before != null; node = node.before) {
    length += GSMap.DistanceManhattan(node.tile, node.before.tile);
    local later = parts.len() > 0 ? parts.top() : null;
    if (node.how == "road" && later != null && later.how == "road" && later.from == node.tile && later.step == node.step) later.from = node.before.tile;
    else if (node.how != "old") parts.append({ how = node.how, step = node.step, from = node.before.tile, to = node.tile });
  }
  parts.reverse();
  return { start = start, goal = goal, length = length, parts = parts };
}

// Parts are priced one by one, so a tile that two of them share would be cleared twice.
function PriceOfWay(way) {
  local price = 0;
  local isExact = true;
  local previous = null;
  foreach (part in way.parts) {
    local own = part.how == "bridge" ? BridgePrice(part.from, part.to) : RoadPrice(part.from, part.to);
    if (own == null) RefuseAt(GSError.GetLastErrorString(), RoadCulprits(part.from, part.to));
    price += own;
    if (previous != null && previous.to == part.from) {
      if (GSTile.IsBuildable(part.from)) price -= ClearingPrice(part.from);
      // A ramp needs no road on it.
      if (part.how != previous.how) price -= PiecePrice();
      if (!IsFlat(part.from)) isExact = false;
    }
    previous = part;
  }
  return { price = price, isExact = isExact };
}

function DescribeWay(way) {
  local parts = [];
  foreach (part in way.parts) parts.append({ kind = part.how, from = Place(part.from), to = Place(part.to) });
  return { from = Place(way.start), to = Place(way.goal), length = way.length, parts = parts };
}

QUERIES.find_road <- function (args, company) {
  if (company == null) Refuse("NO_COMPANY");
  local way = FindWay(args);
  local answer = PriceOfWay(way);
  answer.way <- DescribeWay(way);
  return answer;
}

COMMANDS.connect <- function (args) {
  local way = FindWay(args);
  if (way.parts.len() == 0) Refuse("ALREADY_CONNECTED");
  local price = PriceOfWay(way).price;
  if (price > GSCompany.GetBankBalance(GSCompany.COMPANY_SELF)) throw { refused = "ERR_NOT_ENOUGH_CASH", price = price };
  // A bridge cannot be built on a road, so the bridges come first.
  foreach (part in way.parts) if (part.how == "bridge") BuildBridge(part.from, part.to);
  foreach (part in way.parts) if (part.how == "road" && RoadPrice(part.from, part.to) != 0) BuildRoad(part.from, part.to);
  local route = QUERIES.route({ x = GSMap.GetTileX(way.start), y = GSMap.GetTileY(way.start), to_x = GSMap.GetTileX(way.goal), to_y = GSMap.GetTileY(way.goal) }, null);
  if ("nearest" in route && !route.gaveUp) RefuseAt("WAY_BROKEN", [TileAt(route.nearest[0], route.nearest[1])]);
  ::done.way <- { from = Place(way.start), to = Place(way.goal), length = way.length };
}
