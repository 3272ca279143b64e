package module

import (
	"bytes"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/rewrite/cafe"
	"reprove/rewrite/syntax"
	"reprove/rewrite/token"
)

// maxLoads limits the load lines that one input follows, which repeated loads can multiply.
const maxLoads = 10_000

var contentSeed = maphash.MakeSeed()

// A Loader reads files into a Database. It may be used for many inputs, one at a time.
type Loader struct {
	DB *Database

	// ReadFile, if it is not nil, reads in place of the file system, as for an editor's buffers.
	ReadFile func(path string) ([]byte, error)

	// MaudeOnly makes a file of CafeOBJ a fault.
	MaudeOnly bool

	loaded map[string]uint64 // a hash of what each file held, for sload
	open   []string          // the files being read, innermost last
	loads  int
}

// File is Text for the contents of a file.
func (l *Loader) File(path string) iter.Seq[syntax.Item] {
	src, err := l.read(path)
	if err != nil {
		return slices.Values([]syntax.Item{&syntax.Fault{Err: unreadable(diag.Pos{}, path, err)}})
	}
	return l.Text(path, src)
}

// Text yields the items of src in order, with those of each loaded file in place of its load line.
// It defines a module or a view before yielding it, and itself obeys `set include`.
func (l *Loader) Text(file string, src []byte) iter.Seq[syntax.Item] {
	return func(yield func(syntax.Item) bool) {
		l.loads = 0
		l.walk(file, src, cafe.Is(file, src), yield)
	}
}

func (l *Loader) walk(file string, src []byte, isCafe bool, yield func(syntax.Item) bool) bool {
	items := syntax.Items(file, src)
	if isCafe {
		if l.MaudeOnly {
			return yield(&syntax.Fault{Err: notRun(file)})
		}
		items = slices.Values(cafe.Parse(file, src))
	}
	if l.loaded == nil {
		l.loaded = map[string]uint64{}
	}
	id := fileIdentity(file)
	l.loaded[id] = maphash.Bytes(contentSeed, src)
	l.open = append(l.open, id)
	defer func() { l.open = l.open[:len(l.open)-1] }()
	for item := range items {
		switch item := item.(type) {
		case *syntax.Module:
			if !isMaudesOwn(item) {
				l.DB.define(item)
			}
		case *syntax.View:
			l.DB.defineView(item)
		case *syntax.Command:
			if item.Name == "set" && l.DB.setInclude(item.Body) {
				continue
			}
		case *syntax.Load:
			if !l.follow(item, yield) {
				return false
			}
			continue
		}
		if !yield(item) {
			return false
		}
	}
	return true
}

func (l *Loader) follow(load *syntax.Load, yield func(syntax.Item) bool) bool {
	fault := func(err *diag.Error) bool { return yield(&syntax.Fault{Err: err}) }
	if l.loads++; l.loads > maxLoads {
		fault(diag.Errorf(load.Pos, "more loads than the limit of %d", maxLoads).WithHint("sload reads a file only once"))
		return false
	}
	if isFullMaude(load.Path) {
		return true
	}
	path, src, err := l.Locate(load)
	switch isMissing := errors.Is(err, fs.ErrNotExist); {
	case isMissing && isPredefinedLibrary(load.Path):
		return true
	case isMissing && isUnsupportedLibrary(load.Path):
		skipped := diag.Warningf(load.Pos, "Maude's library %s is not supported, and is skipped", load.Path)
		return yield(&syntax.Fault{Err: skipped, Loss: syntax.Definitions})
	case isMissing && filepath.Ext(load.Path) != ".proof":
		return yield(&syntax.Fault{Err: unreadable(load.Pos, path, err), Loss: syntax.Definitions})
	case err != nil:
		return fault(unreadable(load.Pos, path, err))
	}
	id := fileIdentity(path)
	switch before, seen := l.loaded[id]; {
	case load.Once && seen && before == maphash.Bytes(contentSeed, src):
		return true
	case slices.Contains(l.open, id):
		return fault(diag.Errorf(load.Pos, "load cycle: %s is already being loaded", load.Path))
	}
	return l.walk(path, src, load.FromCafeOBJ || cafe.Is(path, src), yield)
}

// Locate reads the file of a load line. That is relative to the line's own file, or else to a folder
// in MAUDE_LIB. It may start with ~/ and lack its extension.
func (l *Loader) Locate(load *syntax.Load) (path string, src []byte, err error) {
	path = load.Path
	if inHome, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			path = filepath.Join(home, inHome)
		}
	}
	if load.FromCafeOBJ {
		return l.locateCafe(filepath.Dir(load.Pos.File), path)
	}
	if filepath.IsAbs(path) {
		return l.readWithExtension(path)
	}
	nearby, src, err := l.readWithExtension(filepath.Join(filepath.Dir(load.Pos.File), path))
	// MAUDE_LIB usually names Maude's own folder too, whose libraries need its C++ code.
	if errors.Is(err, fs.ErrNotExist) && !isPredefinedLibrary(path) && !isUnsupportedLibrary(path) {
		for _, folder := range filepath.SplitList(os.Getenv("MAUDE_LIB")) {
			if found, src, err := l.readWithExtension(filepath.Join(folder, path)); err == nil {
				return found, src, nil
			}
		}
	}
	return nearby, src, err
}

// maxClimb is how many folders above a CafeOBJ file are tried for what it loads.
const maxClimb = 3

// locateCafe looks beside the loading file, and then above it. CafeOBJ looks in the folder that it
// was started in, which in practice is one of those.
func (l *Loader) locateCafe(folder, path string) (string, []byte, error) {
	if filepath.IsAbs(path) {
		return l.readWithOneOf(path, ".cafe", ".mod")
	}
	nearby, src, err := l.readWithOneOf(filepath.Join(folder, path), ".cafe", ".mod")
	for i := 0; i < maxClimb && errors.Is(err, fs.ErrNotExist); i++ {
		folder = filepath.Join(folder, "..")
		if found, src, err := l.readWithOneOf(filepath.Join(folder, path), ".cafe", ".mod"); err == nil {
			return found, src, nil
		}
	}
	return nearby, src, err
}

func notRun(file string) *diag.Error {
	return diag.Unplacedf("%s is written in CafeOBJ, whose commands reprove does not run", file).
		WithHint("`cafeobj` runs them; `reprove check` proves the invariants, and needs no proof scores")
}

func (l *Loader) readWithExtension(path string) (found string, src []byte, err error) {
	return l.readWithOneOf(path, ".maude", ".fm", ".obj", ".proof", ".cafe")
}

func (l *Loader) readWithOneOf(path string, extensions ...string) (found string, src []byte, err error) {
	if src, err = l.read(path); err != nil {
		for _, extension := range extensions {
			if src, err := l.read(path + extension); err == nil {
				return path + extension, src, nil
			}
		}
	}
	return path, src, err
}

func (l *Loader) read(path string) ([]byte, error) {
	if l.ReadFile != nil {
		return l.ReadFile(path)
	}
	return ReadFile(path)
}

// ReadFile refuses a file past the limit on size. Of a pipe it reads just past that limit, which the scanner then reports.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var contents bytes.Buffer
	if info, err := file.Stat(); err == nil {
		if info.Size() > token.MaxBytes {
			return nil, fmt.Errorf("it is larger than the limit of %d MB", token.MaxBytes>>20)
		}
		contents.Grow(int(info.Size()) + bytes.MinRead)
	}
	_, err = contents.ReadFrom(io.LimitReader(file, token.MaxBytes+1))
	return contents.Bytes(), err
}

func unreadable(pos diag.Pos, path string, err error) *diag.Error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return diag.Errorf(pos, "cannot read %s: %v", path, err)
}

// fileIdentity returns one name for all the ways to reach a file.
func fileIdentity(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	return path
}
