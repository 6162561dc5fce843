export const pause = (millis: number): Promise<void> => new Promise((resume) => setTimeout(resume, millis));
