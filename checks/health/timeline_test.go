package health

import (
	"fmt"
	"strings"
	"testing"

	"coco/internal/engine"
)

func BenchmarkTimeline(b *testing.B) {
	code := strings.Repeat(`\tif err := store.Put(\"invoice\", total); err != nil { return err } // keep the cents\n`, 45)
	var transcript strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&transcript, `{"type":"api-request","body":"%s"}`+"\n", code[:1408])
		fmt.Fprintf(&transcript, `{"message":{"model":"m","content":[{"type":"tool_use","id":"t%d","name":"Bash","input":{"command":"go test"}}],`+
			`"usage":{"input_tokens":%[1]d}},"type":"assistant","timestamp":"2026-03-10T12:00:00.000Z","sessionId":"s"}`+"\n", i+1)
		fmt.Fprintf(&transcript, `{"type":"user","message":{"content":[{"tool_use_id":"t%d","type":"tool_result","content":"%s"}]},"sessionId":"s"}`+"\n", i+1, code)
	}
	b.SetBytes(int64(transcript.Len()))
	for b.Loop() {
		timeline := NewTimeline()
		_, _, err := engine.ReplayContext(strings.NewReader(transcript.String()), []engine.Rule{engine.Observer(timeline.Follow)}, nil, "")
		if err != nil || timeline.Usage.Tools["Bash"].Calls != 3000 {
			b.Fatal(err, timeline.Usage.Tools)
		}
	}
}
