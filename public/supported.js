// Tells a browser that is too old which ones work. It is ES5 and no module, so that any browser can run it.
(function () {
  // A function whose body is one SIMD instruction. Safari's Lockdown Mode, for one, has no WebAssembly at all.
  var SIMD = [
    0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 10, 1, 8, 0, 65, 0, 253, 15, 253, 98, 11,
  ];
  var isRecent = window.URL && URL.canParse && window.AbortSignal && AbortSignal.any && window.Intl && Intl.Segmenter;
  if (isRecent && window.WebAssembly && WebAssembly.validate(new Uint8Array(SIMD))) return;

  document.body.innerHTML =
    '<style>body > :not(#unsupported) { display: none !important }</style>' +
    '<main id="unsupported" role="alert" style="max-width: 32em; margin: 4em auto; padding: 0 1em; font: 16px/1.5 sans-serif">' +
    '<h1 style="font-size: 1.4em; margin-bottom: 0.5em">Lochan cannot run in this browser</h1>' +
    '<p>It needs Chrome or Edge 120, Firefox 125, Safari 17.4, or a later version, with WebAssembly switched on.</p>' +
    '</main>';
})();
