class GamehostClerkInfo extends AIInfo {
  function GetAuthor() { return "gamehost"; }
  function GetName() { return "GamehostClerk"; }
  function GetShortName() { return "GHAI"; }
  function GetDescription() { return "Founds a company for an agent to run, and enters its orders."; }
  function GetVersion() { return 1; }
  function GetDate() { return "2027-01-02"; }
  function GetAPIVersion() { return "13"; }
  function CreateInstance() { return "GamehostClerk"; }
  function UseAsRandomAI() { return false; }
}

RegisterAI(GamehostClerkInfo());
