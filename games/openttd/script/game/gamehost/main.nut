require("wire.nut");
require("tiles.nut");
require("queries.nut");
require("commands.nut");
require("orders.nut");
require("blame.nut");
require("prices.nut");
require("ways.nut");
require("clock.nut");

// Counts the requests that changed the game. It is saved with the game, so an older save has a lower count.
actionsDone <- 0;

// Answers each request {id, op, company, args} from the admin port once, in the order of arrival.
class Gamehost extends GSController {
  wire = null;

  function Start() {
    this.wire = Wire();
    ResumeClock();
    while (true) {
      while (GSEventController.IsEventWaiting()) {
        try {
          this.Handle(GSEventController.GetNextEvent());
        } catch (error) {
          // Another admin's message, which must not end the script.
          GSLog.Warning("" + error);
        }
      }
      StopWhenDue();
      this.Sleep(1);
    }
  }

  function Save() { return { actions = ::actionsDone, clock = ::clock }; }

  function Load(version, data) {
    if ("actions" in data) ::actionsDone = data.actions;
    if ("clock" in data) ::clock = data.clock;
  }

  function Handle(event) {
    switch (event.GetEventType()) {
      case GSEvent.ET_ADMIN_PORT:
        return this.Answer(GSEventAdminPort.Convert(event).GetObject());
      case GSEvent.ET_STATION_FIRST_VEHICLE:
        local station = GSEventStationFirstVehicle.Convert(event).GetStationID();
        return Tell({ event = "first_vehicle", company = GSStation.GetOwner(station), subject = station });
      case GSEvent.ET_VEHICLE_CRASHED:
        local vehicle = GSEventVehicleCrashed.Convert(event).GetVehicleID();
        return Tell({ event = "crash", company = GSVehicle.GetOwner(vehicle), subject = vehicle });
      case GSEvent.ET_COMPANY_IN_TROUBLE:
        return Tell({ event = "trouble", company = GSEventCompanyInTrouble.Convert(event).GetCompanyID() });
    }
  }

  function Answer(request) {
    if (request.op == "page") return this.wire.ReplyWithPage(request.id, request.args.of, request.args.page);
    local args = "args" in request ? request.args : {};
    if (request.op in CLOCK) return this.wire.Reply(request.id, { value = CLOCK[request.op](args) });
    local isCommand = request.op in COMMANDS;
    local needsTicks = isCommand && NeedsTicks(args);
    if (needsTicks) GSGame.Unpause();
    ::done = { steps = 0 };
    ::pricing = null;
    local accounts = GSAccounting();
    local reply = {};
    try {
      reply.value <- this.Run(request, args);
    } catch (error) {
      reply = typeof error == "table" ? error : { failed = "" + error };
    }
    ::done.cost <- accounts.GetCosts();
    if (needsTicks) GSGame.Pause();
    if (isCommand) reply.done <- ::done;
    if (isCommand && ::done.steps > 0) reply.number <- ++::actionsDone;
    this.wire.Reply(request.id, reply);
  }

  function Run(request, args) {
    local company = GSCompany.ResolveCompanyID(request.company);
    local exists = company != GSCompany.COMPANY_INVALID;
    // Without a company's mode the script would act with a god's rights, and for free.
    if (!exists && !(request.op in QUERIES)) Refuse("NO_COMPANY");
    local mode = exists ? GSCompanyMode(company) : null;
    GSRoad.SetCurrentRoadType(GSRoad.ROADTYPE_ROAD);
    // A tail call would drop `mode` first.
    local value = request.op in QUERIES ? QUERIES[request.op](args, exists ? company : null) : COMMANDS[request.op](args);
    return value;
  }
}
