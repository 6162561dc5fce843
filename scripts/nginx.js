import { aptCommand, programPath } from './programs.js';

export const nginxPath = () =>
  programPath({
    title: 'nginx',
    variable: 'NGINX',
    commands: ['nginx'],
    paths: ['/usr/sbin/nginx'],
    installCommand: aptCommand('nginx'),
  });
