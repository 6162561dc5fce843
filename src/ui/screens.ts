import type { LucideIcon } from '@lucide/svelte';
import ChartLine from '@lucide/svelte/icons/chart-line';
import Database from '@lucide/svelte/icons/database';
import Flame from '@lucide/svelte/icons/flame';
import GraduationCap from '@lucide/svelte/icons/graduation-cap';
import LayoutDashboard from '@lucide/svelte/icons/layout-dashboard';
import ListChecks from '@lucide/svelte/icons/list-checks';
import SquareTerminal from '@lucide/svelte/icons/square-terminal';
import type { Component } from 'svelte';
import QueryScreen from './query/QueryScreen.svelte';
import type { Route } from './router.svelte';

interface Screen {
  /** The first part of its address. */
  readonly id: string;
  /** Of its link in the navigation, and of the browser's tab. */
  readonly label: string;
  readonly icon: LucideIcon;
  readonly load: () => Promise<{ default: Component<{ route: Route }> }>;
}

/** In the order of the navigation. But for the first, each one's code is downloaded when it is first shown. */
export const SCREENS: readonly Screen[] = [
  { id: 'query', label: 'Query', icon: SquareTerminal, load: async () => ({ default: QueryScreen as Component }) },
  { id: 'catalog', label: 'Catalog', icon: Database, load: () => import('./catalog/pages/CatalogScreen.svelte') },
  { id: 'explore', label: 'Explore', icon: ChartLine, load: () => import('./explore/ExploreScreen.svelte') },
  {
    id: 'dashboards',
    label: 'Dashboards',
    icon: LayoutDashboard,
    load: () => import('./dashboards/DashboardsScreen.svelte'),
  },
  { id: 'jobs', label: 'Jobs', icon: ListChecks, load: () => import('./jobs/JobsScreen.svelte') },
  {
    id: 'reflections',
    label: 'Reflections',
    icon: Flame,
    load: () => import('./reflections/ReflectionsScreen.svelte'),
  },
  { id: 'learn', label: 'Learn', icon: GraduationCap, load: () => import('./learn/LearnScreen.svelte') },
];
