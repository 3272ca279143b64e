package main

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
)

const (
	manifestFile = "certificate.json"
	checksumFile = "SHA256SUMS"
	maxFileSize  = 256 << 20
)

// A manifest is the part of certificate.json that says which files to check and which claims to look for.
type manifest struct {
	Format  string
	Version int
	Blocks  []block
}

type block struct {
	Name      string
	Instances int
	Claims    []struct {
		Name   string
		Doubts []string
	}
	Derivations []derivationFile
	Steps       []step
}

type derivationFile struct {
	Instance int
	File     string
	Queries  []string
}

// A step says how `reprove verify` shows a claim.
type step struct {
	place
	Assume, Visit         bool
	Trace, Chance, Stages json.RawMessage
}

type place struct {
	Claim    string
	Instance int
}

// A folder is the files of a certificate, each of which has its checksum.
type folder map[string][]byte

func readFolder(dir string) (folder, error) {
	root, err := os.OpenRoot(dir) // no name in the list leads out of it
	if err != nil {
		return nil, err
	}
	defer root.Close()
	sums, err := readLimited(root, checksumFile)
	if err != nil {
		return nil, err
	}
	files := folder{}
	for line := range strings.Lines(string(sums)) {
		_, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "  ")
		if name == "" || files[name] != nil {
			return nil, fmt.Errorf("%s is no list of checksums", checksumFile)
		}
		files[name], err = readLimited(root, name)
		if err != nil {
			return nil, err
		}
		if line != fmt.Sprintf("%x  %s\n", sha256.Sum256(files[name]), name) {
			return nil, fmt.Errorf("%s does not match its checksum in %s", name, checksumFile)
		}
	}
	return files, nil
}

func readLimited(root *os.Root, name string) ([]byte, error) {
	if info, err := root.Stat(name); err == nil && (!info.Mode().IsRegular() || info.Size() > maxFileSize) {
		return nil, fmt.Errorf("%s is not a plain file of at most %d MB", name, maxFileSize>>20)
	}
	content, err := root.ReadFile(name)
	if errors.Is(err, os.ErrNotExist) {
		err = fmt.Errorf("%s has no %s", root.Name(), name)
	}
	return content, err
}

func (f folder) file(name string) ([]byte, error) {
	if f[name] == nil {
		return nil, fmt.Errorf("%s does not list %s", checksumFile, name)
	}
	return f[name], nil
}

func (f folder) manifest() (*manifest, error) {
	text, err := f.file(manifestFile)
	if err != nil {
		return nil, err
	}
	m := &manifest{}
	err = json.Unmarshal(text, m)
	switch isOurs := m.Format == "reprove certificate"; {
	case isOurs && m.Version == 1:
		return nil, errors.New("it has format 1, which holds no derivations; `reprove verify` proves its sources anew")
	case isOurs && m.Version != 2:
		return nil, fmt.Errorf("it has format %d, and this checker reads format 2", m.Version)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", manifestFile, err)
	case !isOurs:
		return nil, fmt.Errorf("%s is not from reprove", manifestFile)
	case len(m.Blocks) == 0:
		return nil, errors.New("it has no proof block")
	}
	return m, nil
}

// queryFile returns the name of the one among some files that asks a query, or nothing.
func (f folder) queryFile(names []string, query string) string {
	for _, name := range names {
		if string(f[name]) == "(set-logic ALL)\n"+query+"\n(check-sat)\n" {
			return name
		}
	}
	return ""
}
