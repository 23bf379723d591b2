#!/bin/sh
# Draws a few scenes of the demo as a terminal, in SVG. The same coco always
# gives the same bytes. Usage: picture.sh PATH/TO/coco FILE
set -eu

# A fixed clock also gives the hooks longer, so a busy machine draws the same.
demo=$(COCO_NOW=2026-03-10T12:00:00Z sh "$(dirname "$0")/demo.sh" "$1")

# Each history draws the letters of its step ids at random.
letters=$(printf '%s\n' "$demo" | sed -n 's/^Undid step \([a-z]*\).*/\1/p')

printf '%s\n' "$demo" | sed "s/ ${letters:?the demo undid nothing}\([0-9]\)/ kqzt\1/g" | awk '
  BEGIN {
    columns = 88; charWidth = 8.5; lineHeight = 20; margin = 20
    scenes = split("# The agent wipes|$ coco undo|# One fix after|# The context passes|# After /clear", opening, "|")
    scene = 1
  }

  function draw(style, line,    parts, count, i, text) {
    gsub(/&/, "\\&amp;", line)
    gsub(/</, "\\&lt;", line)
    count = split(line, parts, "`")
    for (i = 1; i <= count; i++)
      text = text (i % 2 ? parts[i] : "<tspan class=\"command\">`" parts[i] "`</tspan>")
    sub(/^coco:/, "<tspan class=\"notice\">coco:</tspan>", text)
    rows++
    body = body sprintf("<text x=\"%d\" y=\"%d\" class=\"%s\">", margin, margin - 5 + rows * lineHeight, style) text "</text>\n"
  }

  # wrap breaks a line at a space that lies outside backquotes.
  function wrap(style, line,    i, cut, quoted, c) {
    while (length(line) > columns) {
      cut = columns + 1
      quoted = 0
      for (i = 1; i <= columns + 1; i++) {
        c = substr(line, i, 1)
        if (c == "`") quoted = !quoted
        if (c == " " && !quoted) cut = i
      }
      draw(style, substr(line, 1, cut - 1))
      line = substr(line, cut + 1)
    }
    draw(style, line)
  }

  # A scene runs to the next blank line, and the last one to the end.
  scene <= scenes && index($0, opening[scene]) == 1 {
    if (scene++ > 1) rows++
    showing = 1
    wrap(/^#/ ? "narration" : "typed", $0)
    next
  }
  $0 == "" && scene <= scenes { showing = 0 }
  showing { wrap("output", $0) }

  END {
    if (scene <= scenes) {
      print "picture: the demo has no scene that starts with: " opening[scene] >"/dev/stderr"
      exit 1
    }
    width = columns * charWidth + 2 * margin
    height = rows * lineHeight + 2 * margin
    printf "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" xml:space=\"preserve\">\n", width, height, width, height
    print "<style>"
    print "text { font-family: ui-monospace, Menlo, Consolas, \"DejaVu Sans Mono\", monospace; font-size: 14px; fill: #e6edf3; white-space: pre }"
    print ".narration { fill: #8b949e; font-style: italic }"
    print ".typed { fill: #7ee787; font-weight: bold }"
    print ".notice { fill: #f2cc60; font-weight: bold }"
    print ".command { fill: #79c0ff }"
    print "</style>"
    print "<rect width=\"100%\" height=\"100%\" rx=\"8\" fill=\"#161b22\"/>"
    print body "</svg>"
  }
' >"$2"
