import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';

const highlighting = HighlightStyle.define([
  { tag: [tags.keyword, tags.typeName, tags.null, tags.bool], color: 'var(--accent)' },
  { tag: [tags.string, tags.number], color: 'var(--literal)' },
  { tag: tags.comment, color: 'var(--muted)' },
]);

const theme = EditorView.theme({
  '&': { height: '100%' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'var(--mono)', lineHeight: '20px' },
  '.cm-content': { padding: '10px 0', caretColor: 'var(--text)' },
  // Chromium leaves a keyword's colour on a line whose text is typed over.
  '.cm-line': { color: 'inherit !important' },
  '.cm-gutters': { border: 'none', background: 'var(--surface)', color: 'var(--muted)' },
  '.cm-lineNumbers .cm-gutterElement': { minWidth: '34px', paddingRight: '8px' },
  '.cm-placeholder': { color: 'var(--muted)' },
  '.cm-cursor': { borderColor: 'var(--text)' },
  '.cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground': {
    background: 'color-mix(in srgb, var(--accent) 20%, transparent)',
  },
  '&.cm-focused .cm-matchingBracket': { background: 'var(--accent-wash)' },
  '.cm-lintRange-error': {
    background: 'var(--danger-wash)',
    textDecoration: 'underline wavy var(--danger)',
    textUnderlineOffset: '3px',
  },
  '.cm-tooltip': {
    border: '1px solid var(--edge)',
    borderRadius: 'var(--radius)',
    background: 'var(--surface)',
    boxShadow: '0 6px 20px #0002',
  },
  '.cm-tooltip.cm-tooltip-autocomplete > ul': { borderRadius: 'inherit', fontFamily: 'var(--mono)' },
  '.cm-tooltip.cm-tooltip-autocomplete > ul > li': { display: 'flex', padding: '3px 8px' },
  '.cm-tooltip-autocomplete ul li[aria-selected]': { background: 'var(--accent-wash)', color: 'inherit' },
  '.cm-completionMatchedText': { color: 'var(--accent)', textDecoration: 'none' },
  '.cm-completionDetail': { marginLeft: 'auto', paddingLeft: '16px', color: 'var(--muted)', fontStyle: 'normal' },
  '.cm-tooltip.cm-completionInfo, .cm-tooltip-hover > .cm-help': { maxWidth: '360px', padding: '6px 10px' },
  '.cm-help :is(strong, code)': { font: '12px / 1.5 var(--mono)' },
  '.cm-help strong': { color: 'var(--accent)' },
});

export const editorTheme = [syntaxHighlighting(highlighting), theme];
