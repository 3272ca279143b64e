package input

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"reprove/internal/diag"
)

// Files returns paths with each folder replaced by the proof files below it, in lexical order.
func Files(paths []string) ([]string, diag.List) {
	var files []string
	var faults diag.List
	for _, path := range paths {
		path = Clean(path)
		if !isFolder(path) {
			files = append(files, path) // reading it says what is wrong
			continue
		}
		found := walkFrom(path)
		if found.files == nil && found.faults == nil {
			found.faults = diag.From(errors.New("no .proof file in " + path))
		}
		files = append(files, found.files...)
		faults = append(faults, found.faults...)
	}
	return files, faults
}

// Folders returns the folders in which Files looks, if it is given root.
func Folders(root string) []string { return walkFrom(root).folders }

// IsProofFile reports whether a file of that name counts in a folder.
// Emacs's locks and the files in which macOS keeps attributes have the name of the file beside them, and do not.
func IsProofFile(path string) bool {
	name := filepath.Base(path)
	isDropping := strings.HasPrefix(name, ".#") || strings.HasPrefix(name, "._")
	return strings.EqualFold(filepath.Ext(name), ".proof") && !isDropping
}

// Clean returns the name by which a file is reported. It is the shortest, unless that is
// another file: link/../a.proof lies beside the link's target.
func Clean(path string) string {
	target, err := filepath.EvalSymlinks(path)
	short := filepath.Clean(path)
	if shortTarget, _ := filepath.EvalSymlinks(short); err == nil && shortTarget != target {
		return target
	}
	return short
}

// A walk goes through a folder and those below it. It follows symbolic links, and enters no folder twice.
type walk struct {
	files, folders []string
	faults         diag.List
	entered        map[string]bool // by absolute paths that are free of links
}

func walkFrom(root string) *walk {
	w := &walk{entered: map[string]bool{}}
	w.enter(root)
	return w
}

func (w *walk) enter(folder string) {
	identity := identityOf(folder)
	if w.entered[identity] || !isFolder(folder) {
		return
	}
	w.entered[identity] = true
	w.folders = append(w.folders, folder)
	entries, err := os.ReadDir(folder)
	w.faults = append(w.faults, diag.From(err)...)
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		switch {
		case !entry.Type().IsRegular() && isFolder(path):
			if !entry.IsDir() {
				// Its files go by the link's target, so that `load ../lib` in one of them finds what Maude would.
				path, _ = filepath.EvalSymlinks(path)
			}
			if !holdsCopies(path) {
				w.enter(path)
			}
		case IsProofFile(path):
			w.files = append(w.files, path)
		}
	}
}

func identityOf(folder string) string {
	folder, _ = filepath.EvalSymlinks(folder) // a folder that cannot be reached cannot be read either
	here, _ := os.Getwd()
	if here, err := filepath.EvalSymlinks(here); err == nil && !filepath.IsAbs(folder) {
		return filepath.Join(here, folder)
	}
	return folder
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// The parts of a certificate's folder by which its copies of the inputs are told from inputs.
const (
	CertificateManifest = "certificate.json"
	CertificateSums     = "SHA256SUMS"
	CertificateSources  = "sources"
)

// holdsCopies reports whether folder is where a certificate keeps the files that it is about.
func holdsCopies(folder string) bool {
	if filepath.Base(folder) != CertificateSources {
		return false
	}
	sums, _ := os.ReadFile(filepath.Join(filepath.Dir(folder), CertificateSums))
	return strings.Contains(string(sums), "  "+CertificateManifest+"\n")
}
