package certificate

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"reprove/internal/diag"
	"reprove/internal/read/input"
	"reprove/internal/save"
)

// The parts of a certificate's folder.
const (
	manifestFile  = input.CertificateManifest
	checksumFile  = input.CertificateSums
	sourcesFolder = input.CertificateSources
	queriesFolder = "queries"

	derivationsFolder = "derivations"
)

// maxFileSize bounds each file that Read takes in.
const maxFileSize = 256 << 20

// Write puts the certificate in dir, whole or not at all. It replaces an earlier certificate or
// an empty folder, and refuses a folder that holds anything else, or one of its own inputs.
func (c *Certificate) Write(dir string) error {
	manifest, err := json.Marshal(c)
	if err := cmp.Or(err, checkReplaceable(dir), c.checkNoInputIn(dir)); err != nil {
		return fmt.Errorf("cannot write the certificate to %s: %w", dir, err)
	}
	files := maps.Clone(c.contents)
	files[manifestFile] = append(manifest, '\n')
	files[checksumFile] = checksums(files)
	return save.Folder(dir, files)
}

// Takes reports whether a certificate in dir needs that path for itself.
func Takes(dir, path string) bool {
	isInPart := func(part string) bool { return save.Within(path, filepath.Join(dir, part)) }
	parts := []string{manifestFile, checksumFile, sourcesFolder, queriesFolder, derivationsFolder}
	return save.Within(dir, path) || slices.ContainsFunc(parts, isInPart)
}

func (c *Certificate) checkNoInputIn(dir string) error {
	for _, source := range slices.Sorted(maps.Keys(c.Sources)) {
		if save.Within(source, dir) {
			return fmt.Errorf("it holds the input %s", source)
		}
	}
	return nil
}

// checkReplaceable makes sure that dir holds no file but those that a certificate there lists.
func checkReplaceable(dir string) error {
	info, err := os.Stat(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err == nil && !info.IsDir() {
		return errors.New("it is not a folder")
	}
	own := map[string]bool{}
	if sums, _ := os.ReadFile(filepath.Join(dir, checksumFile)); bytes.Contains(sums, []byte("  "+manifestFile+"\n")) {
		own[checksumFile] = true
		for line := range strings.Lines(string(sums)) {
			_, name, _ := strings.Cut(strings.TrimSpace(line), "  ")
			own[name] = true
		}
	}
	return fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !own[name] {
			return fmt.Errorf("it holds %s, which is no part of a certificate", name)
		}
		return err
	})
}

// checksums lists files in the form that sha256sum reads.
func checksums(files map[string][]byte) []byte {
	var list []byte
	for _, name := range slices.Sorted(maps.Keys(files)) {
		list = fmt.Appendf(list, "%x  %s\n", sha256.Sum256(files[name]), name)
	}
	return list
}

// plainName makes a file name safe for every file system, and for the list of checksums.
func plainName(name string) string {
	return strings.Map(func(r rune) rune {
		if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' || r == '-') {
			return r
		}
		return '_'
	}, name)
}

// Read returns the certificate in dir, if it is whole. Of an earlier version, only the sources are of use.
func Read(dir string) (*Certificate, error) {
	c := &Certificate{contents: map[string][]byte{}}
	if err := c.read(dir); err != nil {
		return nil, rejected(err)
	}
	return c, nil
}

func rejected(cause error) *diag.Error {
	return &diag.Error{Msg: "the certificate is rejected: " + cause.Error()}
}

func (c *Certificate) read(dir string) error {
	root, err := os.OpenRoot(dir) // no name in the manifest leads out of it
	if err != nil {
		return err
	}
	defer root.Close()
	manifest, err := readLimited(root, manifestFile)
	if err != nil {
		return err
	}
	err = json.Unmarshal(manifest, c)
	switch {
	case c.Format == format && (c.Version < 1 || c.Version > Version):
		return fmt.Errorf("it has version %d, and this reprove reads those up to %d", c.Version, Version)
	case err != nil:
		return fmt.Errorf("%s: %w", manifestFile, err)
	case c.Format != format:
		return fmt.Errorf("%s is not from reprove", manifestFile)
	}

	names := slices.Sorted(maps.Values(c.Sources))
	for _, block := range c.Blocks {
		for _, step := range block.Steps {
			names = append(names, step.Queries...)
		}
		for _, d := range block.Derivations {
			names = append(append(names, d.File), d.Queries...)
		}
	}
	for _, name := range names {
		if c.contents[name] == nil {
			c.contents[name], err = readLimited(root, name)
			if err != nil {
				return err
			}
		}
	}
	listed, err := readLimited(root, checksumFile)
	if err != nil {
		return err
	}
	files := maps.Clone(c.contents)
	files[manifestFile] = manifest
	return compareChecksums(string(checksums(files)), string(listed))
}

func compareChecksums(actual, listed string) error {
	if actual == listed {
		return nil
	}
	for line := range strings.Lines(actual) {
		if _, name, _ := strings.Cut(strings.TrimSpace(line), "  "); !strings.Contains(listed, line) {
			return fmt.Errorf("%s does not match its checksum in %s", name, checksumFile)
		}
	}
	return fmt.Errorf("%s lists other files than %s does", checksumFile, manifestFile)
}

func readLimited(root *os.Root, name string) ([]byte, error) {
	if info, err := root.Stat(name); err == nil && (!info.Mode().IsRegular() || info.Size() > maxFileSize) {
		return nil, fmt.Errorf("%s is not a plain file of at most %d MB", name, maxFileSize>>20)
	}
	content, err := root.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%s has no %s", root.Name(), name)
	}
	return content, err
}
