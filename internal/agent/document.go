package agent

import (
	"bytes"
	"encoding/json"
	"io"

	"coco/internal/agent/rawjson"
)

// DocumentLines reads a session that is kept as one JSON object, a message at a time. The first
// line has the fields that come before the list under listKey, and each further line one of its items.
func DocumentLines(file io.Reader, listKey string) io.Reader {
	return &documentLines{document: json.NewDecoder(file), listKey: listKey}
}

type documentLines struct {
	document     *json.Decoder
	listKey      string
	line         bytes.Buffer
	inList, done bool
}

func (d *documentLines) Read(buffer []byte) (int, error) {
	if d.line.Len() == 0 && !d.done {
		d.next()
	}
	return d.line.Read(buffer)
}

func (d *documentLines) next() {
	var value json.RawMessage
	var err error
	switch {
	case !d.inList:
		value, err = d.header()
		d.inList = true
	case d.document.More():
		err = d.document.Decode(&value)
	default:
		_, err = d.document.Token() // the list's end, unless the file stops short
		d.done = true
	}
	if err != nil {
		d.line.WriteString(`{"`) // as any transcript that is cut short
		d.done = true
		return
	}
	_ = json.Compact(&d.line, value) // it has just been parsed, or is empty
	d.line.WriteByte('\n')
}

// header reads up to the list's first item.
func (d *documentLines) header() (json.RawMessage, error) {
	if _, err := d.document.Token(); err != nil {
		return nil, err
	}
	var fields [][]byte
	for {
		token, err := d.document.Token()
		if err != nil {
			return nil, err
		}
		key, _ := token.(string)
		if key == d.listKey {
			_, err = d.document.Token()
			return []byte("{" + string(bytes.Join(fields, []byte(","))) + "}"), err
		}
		var value json.RawMessage
		if err := d.document.Decode(&value); err != nil {
			return nil, err
		}
		fields = append(fields, append([]byte(rawjson.Quote(key)+":"), value...))
	}
}
