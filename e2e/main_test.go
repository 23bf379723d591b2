//go:build e2e

// Package e2e tests coco inside the real agent clients. Run it with
//
//	go test -tags e2e -count=1 ./e2e/...
package e2e

import (
	"testing"

	"coco/e2e/internal/rig"
)

func TestMain(m *testing.M) {
	findPacker() // here, as the tests have no network to install it with
	rig.Main(m)
}
