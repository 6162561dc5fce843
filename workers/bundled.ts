// Both workers in one script, for applications whose bundler copies a worker but not the files that it imports.
void (self.name.startsWith('lochan-broker') ? import('./broker') : import('./leaf'));
