/** Where the command `lochan` offers the user's folder and Trino, which are not the app's though they share its origin. */
const OFFERED = /^\/(folder-[\da-f]{12}|trino\/[\da-f]{16})\//;

/** Stands for the host that a redirect leads to, where the browser does not name it. */
export const UNNAMED_HOST = 'https://*';

/** A socket counts as the HTTP request that opens it. */
export const originOf = (url: string | URL): string => new URL(url).origin.replace(/^ws/, 'http');

/** What leave must be given for before a URL is contacted: its origin, or the offer of the command that it is in. */
export const placeOf = (url: string | URL): string => originOf(url) + (OFFERED.exec(new URL(url).pathname)?.[0] ?? '');
