// CodeMirror, in a separate bundle that is loaded when an editor nears the viewport.

import { defaultKeymap, history, historyKeymap, indentLess, indentMore } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

// A wrapped line continues at its own indentation, as in the book's listings.
const hangingIndents = EditorView.decorations.compute(["doc"], ({ doc }) => {
  const decorations = [];
  for (let lineNumber = 1; lineNumber <= doc.lines; lineNumber++) {
    const { from, text } = doc.line(lineNumber);
    const style = `--indent:${/^ */.exec(text)[0].length}`;
    decorations.push(Decoration.line({ attributes: { style } }).range(from));
  }
  return Decoration.set(decorations);
});

window.createCourseEditor = ({ source, label, describedBy, onChange, onRun }) => {
  // Tab indents only after a click or a keystroke in the editor. Otherwise it moves the focus.
  let isEditing = false;
  const run = () => {
    onRun();
    return true; // Tells CodeMirror that the key was handled.
  };
  const view = new EditorView({
    doc: source,
    extensions: [
      EditorView.domEventObservers({
        keydown({ key }) {
          if (key !== "Tab" && key !== "Shift") isEditing = key !== "Escape";
        },
        mousedown: () => (isEditing = true),
        blur: () => (isEditing = false),
      }),
      keymap.of([
        { key: "Shift-Enter", run },
        { key: "Mod-Enter", run },
        { key: "Tab", run: () => isEditing && indentMore(view), shift: () => isEditing && indentLess(view) },
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      history(),
      lineNumbers(),
      bracketMatching(),
      indentOnInput(),
      indentUnit.of("    "),
      pythonLanguage,
      syntaxHighlighting(classHighlighter),
      EditorView.lineWrapping,
      hangingIndents,
      EditorView.contentAttributes.of({ "aria-label": label, "aria-describedby": describedBy }),
      EditorView.updateListener.of((update) => update.docChanged && onChange(`${update.state.doc}`)),
    ],
  });
  return {
    element: view.dom,
    focus: () => view.focus(),
    setSource: (insert) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } }),
  };
};
