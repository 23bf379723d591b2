package session

import (
	"encoding"
	"encoding/json"
	"errors"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// encoding/json studies each type before its first use, which in a process that
// lives for one event was a quarter of all the hook's own work. These two
// functions read and write the same JSON for plain data without that step, and
// leave anything else to the library. Zero fields are never written.

func appendJSON(to []byte, value reflect.Value) (_ []byte, err error) {
	switch kind := plainKind(value); {
	case value.Type() == reflect.TypeFor[time.Time]():
		when, _ := reflect.TypeAssert[time.Time](value)
		return append(when.AppendFormat(append(to, '"'), time.RFC3339Nano), '"'), nil
	case kind == reflect.String:
		return gjson.AppendJSONString(to, value.String()), nil
	case kind == reflect.Bool:
		return strconv.AppendBool(to, value.Bool()), nil
	case kind >= reflect.Int && kind <= reflect.Int64:
		return strconv.AppendInt(to, value.Int(), 10), nil
	case kind >= reflect.Uint && kind <= reflect.Uint64:
		return strconv.AppendUint(to, value.Uint(), 10), nil
	case kind == reflect.Slice && value.IsNil():
		return append(to, "null"...), nil
	case kind == reflect.Slice || kind == reflect.Array:
		to = append(to, '[')
		for i := 0; i < value.Len() && err == nil; i++ {
			to, err = appendJSON(withComma(to), value.Index(i))
		}
		return append(to, ']'), err
	case kind == reflect.Struct:
		to = append(to, '{')
		for i := 0; i < value.NumField() && err == nil; i++ {
			if name := keyOf(value, i); name != "" && !value.Field(i).IsZero() {
				to, err = appendJSON(append(gjson.AppendJSONString(withComma(to), name), ':'), value.Field(i))
			}
		}
		return append(to, '}'), err
	default:
		encoded, err := json.Marshal(value.Addr().Interface())
		return append(to, encoded...), err
	}
}

func withComma(to []byte) []byte {
	if last := to[len(to)-1]; last != '[' && last != '{' {
		return append(to, ',')
	}
	return to
}

var errShape = errors.New("the stored value has another shape")

func readJSON(from gjson.Result, into reflect.Value) (err error) {
	switch kind := plainKind(into); {
	case from.Type == gjson.Null:
	case into.Type() == reflect.TypeFor[time.Time]():
		when, _ := reflect.TypeAssert[*time.Time](into.Addr())
		*when, err = time.Parse(time.RFC3339Nano, from.Str)
	case kind == reflect.String && from.Type == gjson.String:
		into.SetString(from.Str)
	case kind == reflect.Bool && from.IsBool():
		into.SetBool(from.Bool())
	case kind >= reflect.Int && kind <= reflect.Int64 && from.Type == gjson.Number:
		into.SetInt(from.Int())
	case kind >= reflect.Uint && kind <= reflect.Uint64 && from.Type == gjson.Number:
		into.SetUint(from.Uint())
	case (kind == reflect.Slice || kind == reflect.Array) && from.IsArray():
		return readItems(from, into)
	case kind == reflect.Struct && from.IsObject():
		return readFields(from, into)
	case kind == reflect.Invalid:
		return json.Unmarshal([]byte(from.Raw), into.Addr().Interface())
	default:
		return errShape
	}
	return err
}

func readItems(from gjson.Result, into reflect.Value) (err error) {
	if into.Kind() == reflect.Slice {
		into.Grow(1) // so that an empty list does not come back as none
	}
	count := 0
	from.ForEach(func(_, item gjson.Result) bool {
		if into.Kind() == reflect.Slice {
			into.Grow(1)
			into.SetLen(count + 1)
		}
		if count++; count <= into.Len() {
			err = readJSON(item, into.Index(count-1))
		}
		return err == nil
	})
	return err
}

func readFields(from gjson.Result, into reflect.Value) (err error) {
	next := 0 // keys come in the order of the fields, unless another release wrote them
	from.ForEach(func(key, value gjson.Result) bool {
		for range into.NumField() {
			field := next % into.NumField()
			if next++; keyOf(into, field) == key.Str && key.Str != "" {
				err = readJSON(value, into.Field(field))
				break
			}
		}
		return err == nil
	})
	return err
}

// keyOf is a field's name in JSON, or "" if it is not stored.
func keyOf(object reflect.Value, i int) string {
	field := object.Type().Field(i)
	switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
	case !field.IsExported() || name == "-":
		return ""
	case name == "":
		return field.Name
	default:
		return name
	}
}

// plainKind is the value's kind, or Invalid for what is left to the library.
func plainKind(value reflect.Value) reflect.Kind {
	switch value.Addr().Interface().(type) {
	case json.Marshaler, encoding.TextMarshaler, *[]byte:
		return reflect.Invalid
	}
	switch kind := value.Kind(); kind {
	case reflect.Map, reflect.Pointer, reflect.Interface, reflect.Float32, reflect.Float64:
		return reflect.Invalid
	default:
		return kind
	}
}
