package workspace

import (
	"context"
	"fmt"
	"os"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

const (
	lockPatience = 10 * time.Second
	lockRetry    = 2 * time.Millisecond
)

// Lock takes the named lock and returns the way to release it. The system
// releases it when a process dies, so none is ever stale.
func (f *Folder) Lock(name string) (unlock func(), err error) {
	lock, err := f.lockOn(name)
	if err != nil {
		return nil, err
	}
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

// LockWithin is Lock for as long as a context lasts. It tries once even if that has ended.
func (f *Folder) LockWithin(ctx context.Context, name string) (unlock func(), err error) {
	return f.lockWithin(ctx, name, (*flock.Flock).TryLock)
}

// ShareWithin takes a lock that others may share, but not while one has it by LockWithin.
func (f *Folder) ShareWithin(ctx context.Context, name string) (unlock func(), err error) {
	return f.lockWithin(ctx, name, (*flock.Flock).TryRLock)
}

func (f *Folder) lockWithin(ctx context.Context, name string, try func(*flock.Flock) (bool, error)) (unlock func(), err error) {
	lock, err := f.lockOn(name)
	if err != nil {
		return nil, err
	}
	for {
		if locked, err := try(lock); locked || err != nil {
			return func() { _ = lock.Unlock() }, err
		}
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("another coco process holds %s; wait for it or end it (%w)", f.Path(name), ctx.Err())
		case <-time.After(lockRetry):
		}
	}
}

func (f *Folder) lockOn(name string) (*flock.Flock, error) {
	// flock opens by path; making the file through the folder proves that the path stays inside.
	file, err := f.OpenFile(name, os.O_RDONLY|os.O_CREATE)
	if err != nil {
		return nil, err
	}
	_ = file.Close()
	return flock.New(f.Path(name), flock.SetFlag(os.O_RDWR|syscall.O_NONBLOCK)), nil
}
