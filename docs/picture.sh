#!/bin/sh
# Makes the README's picture: the review page of the demo's session, with one hunk
# ticked. It needs chromium on PATH. Usage: picture.sh PATH/TO/coco FILE.png
set -eu

command -v chromium >/dev/null || { echo "picture: install chromium, which draws the page" >&2; exit 1; }
dir=$(mktemp -d)
trap 'rm -rf "$dir"' EXIT
sh "$(dirname "$0")/demo.sh" "$1" "$dir/review.html" >/dev/null 2>"$dir/log" || { cat "$dir/log" >&2; exit 1; }

# Each history draws the letters of its ids at random. The picture has the manual's.
first=$(grep -o '"step":{"id":"[a-z0-9]*' "$dir/review.html" | sed 's/.*"//;q')
letters=$(echo "$first" | tr -d 0-9)
sed "/application\/json/s/$letters\([0-9]\)/kqzt\1/g" "$dir/review.html" >"$dir/shown.html"

sandbox=
[ "$(id -u)" != 0 ] || sandbox=--no-sandbox # it does not start as root with one
HOME=$dir TZ=UTC chromium --headless $sandbox --disable-gpu --disable-background-networking --hide-scrollbars \
  --window-size=1200,1215 --force-device-scale-factor=1.5 --virtual-time-budget=2000 --screenshot="$dir/picture.png" \
  "file://$dir/shown.html#drop=kqzt${first#"$letters"}:2" >"$dir/log" 2>&1 || { cat "$dir/log" >&2; exit 1; }
cp "$dir/picture.png" "$2"
