package config

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

type count int

func (c *count) set(raw string) error {
	number, err := strconv.Atoi(ungroup(raw))
	if err != nil || number < 1 || number > 1e8 {
		return errors.New("write a whole number, 1 or more")
	}
	*c = count(number)
	return nil
}

func (c *count) json() string { return strconv.Itoa(int(*c)) }

type byteSize int64

func (b *byteSize) set(raw string) error {
	digits := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(raw), "b"), "i")
	scale := 1.0
	if unit := strings.IndexAny(digits, "kmgt"); unit >= 0 && unit == len(digits)-1 {
		scale = math.Pow(1024, float64(1+strings.IndexByte("kmgt", digits[unit])))
		digits = digits[:unit]
	}
	size, err := strconv.ParseFloat(ungroup(strings.TrimSpace(digits)), 64)
	size *= scale
	if err != nil || math.IsNaN(size) || size < 1024 || size > 1<<50 {
		return errors.New(`write a size of 1 KiB or more, as "500MiB" or "2GiB"`)
	}
	*b = byteSize(size)
	return nil
}

func (b *byteSize) json() string { return strconv.FormatInt(int64(*b), 10) }
