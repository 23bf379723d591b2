package hooks

import (
	"errors"
	"io"
	"runtime/debug"
	"strings"
	"unsafe"

	"coco/internal/agent/rawjson"
	"coco/internal/userfile"
)

const maxPayload = 64 << 20

// readPayload reads one JSON object. It returns as soon as the object is whole,
// because some clients leave standard input open.
func readPayload(stdin io.Reader) (string, error) {
	data := make([]byte, 0, 16<<10)
	for {
		if len(data) == cap(data) {
			// Pages that are never touched cost nothing, and each copy does.
			grown := maxPayload + 1
			if len(data) < 1<<20 {
				grown = 3 << 20
				debug.SetGCPercent(400) // or this buffer alone would start a collection
			}
			data = append(make([]byte, 0, grown), data...)
		}
		read, err := stdin.Read(data[len(data):cap(data)])
		data = data[:len(data)+read]
		if len(data) > maxPayload {
			return "", errors.New("dropped a payload over 64 MiB")
		}
		// What has been read is never written again, and a copy would double the cost.
		payload := strings.TrimPrefix(unsafe.String(unsafe.SliceData(data), len(data)), "\ufeff")
		switch {
		case read > 0 && rawjson.IsWhole(payload):
			return payload, nil
		case errors.Is(err, io.EOF):
			payload = userfile.Decode(data)
			if rawjson.IsWhole(payload) { // PowerShell pipes UTF-16
				return payload, nil
			}
			return "", errors.New("dropped a payload that is not a JSON object")
		case err != nil:
			return "", err
		}
	}
}
