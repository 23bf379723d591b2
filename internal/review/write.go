package review

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
)

//go:embed assets
var assets embed.FS

// Signature is near the start of every page.
const Signature = "<title>coco review</title>"

// HTML is the whole page. Its policy lets only its own style and script run, and nothing load.
func (p Page) HTML() ([]byte, error) {
	style := concatenate("page.css")
	script := concatenate("dom.js", "words.js", "ticks.js", "diff.js", "timeline.js", "overview.js", "turns.js", "main.js")
	var page bytes.Buffer
	fmt.Fprintf(&page, `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src '%s'; script-src '%s'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
`+Signature+`
<style>%s</style>
<noscript>This page is drawn by a script inside it. Open it in a browser that allows JavaScript.</noscript>
<script id="run" type="application/json">`, hashOf(style), hashOf(script), style)
	// The encoder escapes "<", so no text can end the element.
	if err := json.NewEncoder(&page).Encode(p); err != nil {
		return nil, err
	}
	fmt.Fprintf(&page, "</script>\n<script>%s</script>\n</html>\n", script)
	return page.Bytes(), nil
}

func concatenate(names ...string) (all []byte) {
	for _, name := range names {
		content, err := assets.ReadFile("assets/" + name)
		if err != nil {
			panic(err) // they are compiled in
		}
		all = append(all, content...)
	}
	// A browser hashes the text with plain line ends, whatever a checkout gave it.
	return bytes.ReplaceAll(all, []byte("\r\n"), []byte("\n"))
}

func hashOf(content []byte) string {
	sum := sha256.Sum256(content)
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
