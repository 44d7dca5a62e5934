// A game that waits is held by this script's own pause, so no tick depends on when a request arrives.
// A server cannot run fast. Time passes in a copy of the game without a network, which begins from a save (../clock.ts).

const NEWS_KEPT = 40;
const BUILD_WHILE_PAUSED = 3;

// `until` is the day that the copy runs to, and `news` what happened there. All of it is saved with the game.
clock <- { waits = false, until = null, news = [] };

function Tell(news) {
  if (GSGame.IsMultiplayer()) GSAdmin.Send(news);
  else if (::clock.news.len() < NEWS_KEPT) ::clock.news.append(news);
}

function ResumeClock() {
  if (!GSGame.IsMultiplayer()) return GSGame.Unpause();
  if (::clock.waits && !GSGame.IsPaused()) GSGame.Pause();
  foreach (news in ::clock.news) GSAdmin.Send(news);
  ::clock.until = null;
  ::clock.news = [];
}

function StopWhenDue() {
  if (::clock.until == null || GSGame.IsMultiplayer() || GSDate.GetCurrentDate() < ::clock.until) return;
  ::clock.until = null;
  GSGame.Pause();
}

// The clerk does not run during a pause, and a world that began in real time may forbid building in one.
function NeedsTicks(args) {
  if (!::clock.waits) return false;
  return GSGameSettings.GetValue("construction.command_pause_level") < BUILD_WHILE_PAUSED || ("stations" in args && NeedsClerk());
}

// Requests that are not the company's.
CLOCK <- {};

CLOCK.set_clock <- function (args) {
  // OpenTTD 13 reads true and false as numbers.
  ::clock.waits = !!args.waits;
  return args.waits ? GSGame.Pause() : GSGame.Unpause();
}

// Gives the first free company. The copy founds one there for the player that it expects.
CLOCK.plan_passage <- function (args) {
  ::clock.until = args.until;
  local free = GSCompany.COMPANY_FIRST;
  while (GSCompany.ResolveCompanyID(free) != GSCompany.COMPANY_INVALID) free++;
  return free;
}
