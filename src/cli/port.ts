/** Another port is another origin, where the user's data would seem gone. */
export const DEFAULT_PORT = 5624;
