// Generated from plugin.json by `gamehost pack`.

export type Call =
  | { action: 'towns'; args: TownsArgs }
  | { action: 'industries'; args: IndustriesArgs }
  | { action: 'engines'; args: EnginesArgs }
  | { action: 'map'; args: MapArgs }
  | { action: 'tile'; args: TileArgs }
  | { action: 'route'; args: RouteArgs }
  | { action: 'find_road'; args: FindRoadArgs }
  | { action: 'price'; args: PriceArgs }
  | { action: 'connect'; args: ConnectArgs }
  | { action: 'build_road'; args: BuildRoadArgs }
  | { action: 'build_bridge'; args: BuildBridgeArgs }
  | { action: 'build_stop'; args: BuildStopArgs }
  | { action: 'build_depot'; args: BuildDepotArgs }
  | { action: 'buy_vehicle'; args: BuyVehicleArgs }
  | { action: 'set_orders'; args: SetOrdersArgs }
  | { action: 'start_vehicle'; args: StartVehicleArgs }
  | { action: 'stop_vehicle'; args: StopVehicleArgs }
  | { action: 'send_to_depot'; args: SendToDepotArgs }
  | { action: 'sell_vehicle'; args: SellVehicleArgs }
  | { action: 'set_loan'; args: SetLoanArgs }
  | { action: 'pass_time'; args: PassTimeArgs }
  | { action: 'pause'; args: PauseArgs }
  | { action: 'unpause'; args: UnpauseArgs }
  | { action: 'remove_road'; args: RemoveRoadArgs }
  | { action: 'demolish'; args: DemolishArgs };

export interface Settings {
/**
 * The server's address
 */
host: string
/**
 * The server's admin port
 */
admin_port: number
/**
 * The admin password of your own server. Leave it out for a launched one
 */
password?: string
/**
 * The number of the company that the agent runs on your own server
 */
company: number
/**
 * The path of the openttd program, if it is not in a usual place
 */
program?: string
/**
 * Where people can watch a launched server, on loopback
 */
game_port: number
/**
 * The name of the game that a launch continues, or begins if the name is new
 */
world: string
/**
 * The seed of a new world's map. Default: random
 */
seed?: number
/**
 * The side of a new world's map, in tiles
 */
map_size: ("64" | "128" | "256" | "512" | "1024" | "2048" | "4096")
/**
 * The year in which a new world begins
 */
year: number
/**
 * Whether a launched game waits for the agent, or runs while it thinks
 */
clock: ("step" | "realtime")
/**
 * The match is over after this many years. Default: never
 */
years?: number
}

export interface TownsArgs {
x?: number
y?: number
/**
 * Rows to skip
 */
offset?: number
}

export interface IndustriesArgs {
x?: number
y?: number
/**
 * Only those that make or accept it, such as COAL
 */
cargo?: string
/**
 * Rows to skip
 */
offset?: number
}

export interface EnginesArgs {

}

export interface MapArgs {
x: number
y: number
/**
 * Default 7
 */
radius?: number
}

export interface TileArgs {
x: number
y: number
}

export interface RouteArgs {
x: number
y: number
to_x: number
to_y: number
}

export interface FindRoadArgs {
x: number
y: number
to_x: number
to_y: number
}

export interface PriceArgs {
of: ("build_road" | "build_bridge" | "build_stop" | "build_depot" | "remove_road" | "demolish")
x: number
y: number
to_x?: number
to_y?: number
facing?: ("north" | "east" | "south" | "west")
truck?: boolean
bay?: boolean
}

export interface ConnectArgs {
x: number
y: number
to_x: number
to_y: number
}

export interface BuildRoadArgs {
x: number
y: number
to_x: number
to_y: number
}

export interface BuildBridgeArgs {
x: number
y: number
to_x: number
to_y: number
}

export interface BuildStopArgs {
x: number
y: number
facing: ("north" | "east" | "south" | "west")
/**
 * For trucks instead
 */
truck?: boolean
/**
 * A dead end beside the road that it faces
 */
bay?: boolean
}

export interface BuildDepotArgs {
x: number
y: number
facing: ("north" | "east" | "south" | "west")
}

export interface BuyVehicleArgs {
depot: number
/**
 * An id from engines
 */
engine: number
/**
 * Refit it for this cargo
 */
cargo?: string
/**
 * Station ids, in order
 * 
 * @minItems 1
 * @maxItems 20
 */
stations?: number[]
/**
 * Those of them at which it waits until it is full
 * 
 * @minItems 1
 * @maxItems 20
 */
full_load?: number[]
}

export interface SetOrdersArgs {
vehicle: number
/**
 * Station ids, in order
 * 
 * @minItems 1
 * @maxItems 20
 */
stations: number[]
/**
 * Those of them at which it waits until it is full
 * 
 * @minItems 1
 * @maxItems 20
 */
full_load?: number[]
}

export interface StartVehicleArgs {
vehicle: number
}

export interface StopVehicleArgs {
vehicle: number
}

export interface SendToDepotArgs {
vehicle: number
}

export interface SellVehicleArgs {
vehicle: number
}

export interface SetLoanArgs {
amount: number
}

export interface PassTimeArgs {
days?: number
months?: number
years?: number
}

export interface PauseArgs {

}

export interface UnpauseArgs {

}

export interface RemoveRoadArgs {
x: number
y: number
to_x: number
to_y: number
}

export interface DemolishArgs {
x: number
y: number
}
