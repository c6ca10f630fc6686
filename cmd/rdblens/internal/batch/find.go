package batch

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rdblens/rdblens/cmd/rdblens/internal/bucket"
	"github.com/rdblens/rdblens/cmd/rdblens/internal/lake"
	"github.com/rdblens/rdblens/cmd/rdblens/internal/source"
)

// A file is something under a source that may hold dumps, or that could not be looked at.
type file struct {
	name    string
	version lake.Version
	err     error
}

// finder lists the files of a run, each once, in the order of the sources and then of names.
type finder struct {
	lake    string // absolute; not searched, unless it is itself named
	seen    map[string]bool
	files   []file
	folders []string // the sources that are folders or prefixes
}

func find(ctx context.Context, sources []string, lakeLocation string) *finder {
	f := &finder{lake: strings.TrimRight(absolute(lakeLocation), "/"), seen: map[string]bool{}}
	if real, err := filepath.EvalSymlinks(lakeLocation); err == nil && !bucket.IsURL(lakeLocation) {
		f.lake = absolute(real)
	}
	for _, name := range sources {
		search := f.local
		if bucket.IsURL(name) {
			search = f.remote
		}
		if err := search(ctx, name); err != nil {
			f.fail(name, err)
		}
	}
	return f
}

func (f *finder) fail(name string, err error) {
	f.files = append(f.files, file{name: name, err: source.WithoutPath(err)})
}

func (f *finder) add(name string, version lake.Version) {
	if version.Path = absolute(name); !f.seen[version.Path] && !source.Ignored(version.Path) {
		f.seen[version.Path] = true
		f.files = append(f.files, file{name: name, version: version})
	}
}

func (f *finder) local(_ context.Context, name string) error {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		f.folders = append(f.folders, name)
		return f.walk(name, true)
	case !info.Mode().IsRegular():
		return errors.New("is a pipe or a device, and batch may need to read a dump twice; save it to a file first")
	}
	f.add(name, lake.Version{Size: info.Size(), Modified: info.ModTime().UTC()})
	return nil
}

// walk follows links, but enters no folder twice.
func (f *finder) walk(folder string, named bool) error {
	real, err := filepath.EvalSymlinks(folder)
	if err != nil {
		return err
	}
	if real = absolute(real); f.seen[real] || real == f.lake && !named {
		return nil
	}
	f.seen[real] = true
	entries, err := os.ReadDir(folder)
	var linked []string // last, so that a folder goes by its own name
	for _, entry := range entries {
		name := filepath.Join(folder, entry.Name())
		info, err := os.Stat(name)
		switch isLink := entry.Type()&fs.ModeSymlink != 0; {
		case errors.Is(err, fs.ErrNotExist) && (!isLink || !source.NamedLikeDump(name)): // just removed, or a stray link
		case err != nil:
			f.fail(name, err)
		case info.IsDir() && isLink:
			linked = append(linked, name)
		case info.IsDir() && entry.Name() != "lost+found":
			f.descend(name)
		case info.Mode().IsRegular():
			f.add(name, lake.Version{Size: info.Size(), Modified: info.ModTime().UTC()})
		}
	}
	for _, name := range linked {
		f.descend(name)
	}
	return err
}

func (f *finder) descend(folder string) {
	if err := f.walk(folder, false); err != nil {
		f.fail(folder, err)
	}
}

// remote takes a URL as an object and as a folder. Only if it is neither is it
// the start of names, so that shard-1 does not bring in shard-10.
func (f *finder) remote(ctx context.Context, address string) error {
	store, key, err := bucket.At(ctx, address)
	if err != nil {
		return err
	}
	prefixes := []string{key}
	if key != "" && !strings.HasSuffix(key, "/") {
		prefixes = []string{key + "/", key}
		// A store may show a folder as an empty object.
		object, err := store.Stat(ctx, key)
		if err == nil && (object.Size > 0 || source.NamedLikeDump(key)) {
			f.addObject(store, object)
			return nil
		}
	}
	for _, prefix := range prefixes {
		inLake, found := strings.HasPrefix(store.URL(prefix), f.lake+"/"), false
		for object, err := range store.List(ctx, prefix, "") {
			if err != nil {
				return err
			}
			if found = true; inLake || !strings.HasPrefix(store.URL(object.Key), f.lake+"/") {
				f.addObject(store, object)
			}
		}
		if found {
			f.folders = append(f.folders, store.URL(prefix))
			return nil
		}
	}
	return errors.New("no such object or prefix")
}

func (f *finder) addObject(store *bucket.Bucket, object bucket.Object) {
	if !strings.HasSuffix(object.Key, "/") {
		f.add(store.URL(object.Key), lake.Version{Size: object.Size, Modified: object.Modified.UTC(), ETag: strings.Trim(object.ETag, `"`)})
	}
}
