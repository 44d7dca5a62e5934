class GamehostInfo extends GSInfo {
  function GetAuthor() { return "gamehost"; }
  function GetName() { return "Gamehost"; }
  function GetShortName() { return "GHGS"; }
  function GetDescription() { return "Lets an agent run a company through the admin port."; }
  function GetVersion() { return 1; }
  function GetDate() { return "2027-01-02"; }
  function GetAPIVersion() { return "13"; }
  function CreateInstance() { return "Gamehost"; }
}

RegisterGS(GamehostInfo());
