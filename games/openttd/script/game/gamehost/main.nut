require("wire.nut");
require("tiles.nut");
require("queries.nut");
require("commands.nut");
require("orders.nut");

// Counts the requests that changed the game. It is saved with the game, so an older save has a lower count.
actionsDone <- 0;

// Answers each request {id, op, company, args} from the admin port once, in the order of arrival.
class Gamehost extends GSController {
  wire = null;

  function Start() {
    this.wire = Wire();
    while (true) {
      while (GSEventController.IsEventWaiting()) {
        try {
          this.Handle(GSEventController.GetNextEvent());
        } catch (error) {
          // Another admin's message, which must not end the script.
          GSLog.Warning("" + error);
        }
      }
      this.Sleep(1);
    }
  }

  function Save() { return { actions = ::actionsDone }; }
  function Load(version, data) { if ("actions" in data) ::actionsDone = data.actions; }

  function Handle(event) {
    switch (event.GetEventType()) {
      case GSEvent.ET_ADMIN_PORT:
        return this.Answer(GSEventAdminPort.Convert(event).GetObject());
      case GSEvent.ET_STATION_FIRST_VEHICLE:
        local station = GSEventStationFirstVehicle.Convert(event).GetStationID();
        return GSAdmin.Send({ event = "first_vehicle", company = GSStation.GetOwner(station), subject = station });
      case GSEvent.ET_VEHICLE_CRASHED:
        local vehicle = GSEventVehicleCrashed.Convert(event).GetVehicleID();
        return GSAdmin.Send({ event = "crash", company = GSVehicle.GetOwner(vehicle), subject = vehicle });
      case GSEvent.ET_COMPANY_IN_TROUBLE:
        return GSAdmin.Send({ event = "trouble", company = GSEventCompanyInTrouble.Convert(event).GetCompanyID() });
    }
  }

  function Answer(request) {
    if (request.op == "page") return this.wire.ReplyWithPage(request.id, request.args.of, request.args.page);
    ::done = { steps = 0 };
    local accounts = GSAccounting();
    local reply = {};
    try {
      reply.value <- this.Run(request);
    } catch (error) {
      reply = typeof error == "table" ? error : { failed = "" + error };
    }
    ::done.cost <- accounts.GetCosts();
    if (request.op in COMMANDS) reply.done <- ::done;
    if (::done.steps > 0) reply.number <- ++::actionsDone;
    this.wire.Reply(request.id, reply);
  }

  function Run(request) {
    local company = GSCompany.ResolveCompanyID(request.company);
    local exists = company != GSCompany.COMPANY_INVALID;
    // Without a company's mode the script would act with a god's rights, and for free.
    if (!exists && !(request.op in QUERIES)) Refuse("NO_COMPANY");
    local mode = exists ? GSCompanyMode(company) : null;
    GSRoad.SetCurrentRoadType(GSRoad.ROADTYPE_ROAD);
    local args = "args" in request ? request.args : {};
    // A tail call would drop `mode` first.
    local value = request.op in QUERIES ? QUERIES[request.op](args, exists ? company : null) : COMMANDS[request.op](args);
    return value;
  }
}
