package lake

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rdblens/rdblens/cmd/rdblens/internal/output"
)

type folderStore struct {
	root  string
	stage *output.Stage
}

func openFolder(root string) (store, error) {
	stage, err := output.OpenStage(filepath.Join(root, stagingFolder), abandoned())
	return folderStore{root, stage}, pathFirst(err)
}

func (s folderStore) close() { s.stage.Close() }

func (s folderStore) location(name string) string {
	return filepath.Join(s.root, name)
}

func (s folderStore) read(_ context.Context, name string) ([]byte, error) {
	data, err := os.ReadFile(s.location(name))
	return data, pathFirst(err)
}

func (s folderStore) exists(_ context.Context, name string) (bool, error) {
	_, err := os.Stat(s.location(name))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, pathFirst(err)
}

func (s folderStore) list(_ context.Context, folder string) (names []string, err error) {
	entries, err := os.ReadDir(s.location(folder))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, pathFirst(err)
}

func (s folderStore) write(_ context.Context, name string, data []byte) error {
	return s.writeBy((*output.File).CommitAs, name, data)
}

func (s folderStore) writeNew(_ context.Context, name string, data []byte) error {
	return s.writeBy((*output.File).CommitAsNew, name, data)
}

func (s folderStore) writeBy(commit func(*output.File, string) error, name string, data []byte) error {
	file, err := s.stage.Create()
	if err != nil {
		return err
	}
	_, _ = file.Write(data) // committing reports a failure
	return commit(file, s.location(name))
}

func (s folderStore) draft(context.Context) (Draft, error) {
	file, err := s.stage.Create()
	return folderDraft{file, s}, err
}

type folderDraft struct {
	*output.File
	store folderStore
}

func (d folderDraft) Close() error              { return nil }
func (d folderDraft) Discard()                  { d.Abort() }
func (d folderDraft) publish(name string) error { return d.CommitAs(d.store.location(name)) }

// pathFirst drops the name of the system call.
func pathFirst(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s: %w", failed.Path, failed.Err)
	}
	return err
}
