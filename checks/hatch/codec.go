package hatch

import (
	"strconv"
	"strings"

	"coco/internal/session"
)

// codec writes tab-separated fields if it has an out, and otherwise reads them.
type codec struct {
	out []byte
	in  string
	err error
}

func (c *codec) next() (field string) {
	field, c.in, _ = strings.Cut(c.in, "\t")
	return field
}

func (c *codec) numbers(values ...*int64) {
	for _, value := range values {
		if c.out != nil {
			c.out = strconv.AppendInt(append(c.out, '\t'), *value, 16)
		} else if c.err == nil {
			*value, c.err = strconv.ParseInt(c.next(), 16, 64)
		}
	}
}

func (c *codec) flag(value *bool) {
	var number int64
	if *value {
		number = 1
	}
	c.numbers(&number)
	*value = number == 1
}

func (c *codec) text(value *string) {
	if c.out != nil {
		c.out = append(append(c.out, '\t'), escape(*value)...)
	} else {
		*value = unescape(c.next())
	}
}

func list[T any](c *codec, items *[]T, limit int, fields func(*T)) {
	*items = session.Latest(*items, limit)
	length := int64(len(*items))
	c.numbers(&length)
	if c.out == nil {
		*items = make([]T, min(max(length, 0), int64(limit)), limit+1)
	}
	for i := range *items {
		fields(&(*items)[i])
	}
}

// escape keeps a text on one line and free of tabs.
func escape(s string) string {
	if strings.HasPrefix(s, `"`) || strings.Contains(s, "\t") || strings.Contains(s, "\n") {
		return strconv.Quote(s)
	}
	return s
}

func unescape(s string) string {
	if strings.HasPrefix(s, `"`) {
		s, _ = strconv.Unquote(s)
	}
	return s
}
