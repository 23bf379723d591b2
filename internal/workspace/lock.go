package workspace

import (
	"fmt"
	"os"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

const lockPatience = 10 * time.Second

// Lock takes the named lock and returns the way to release it. The system
// releases it when a process dies, so none is ever stale.
func (f *Folder) Lock(name string) (unlock func(), err error) {
	// flock opens by path; making the file through the folder proves that the path stays inside.
	file, err := f.OpenFile(name, os.O_RDONLY|os.O_CREATE)
	if err != nil {
		return nil, err
	}
	_ = file.Close()
	lock := flock.New(f.Path(name), flock.SetFlag(os.O_RDWR|syscall.O_NONBLOCK))
	unlock = func() { _ = lock.Unlock() }
	if locked, err := lock.TryLock(); locked || err != nil {
		return unlock, err
	}
	acquired := make(chan error, 1)
	go func() { acquired <- lock.Lock() }()
	select {
	case err := <-acquired:
		return unlock, err
	case <-time.After(lockPatience):
		return nil, fmt.Errorf("another coco process has held %s for %s; wait for it or end it", f.Path(name), lockPatience)
	}
}
