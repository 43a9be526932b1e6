tasks:
  - {id: make, type: file, action: create, path: drop/note.txt, content: hello}
  - {id: file, type: file, action: move, path: drop/*.txt, to: archive/}
  - {id: say, type: log, message: "${archived}", loop: {type: files, path: archive/*, variables: {archived: path}}}
# Prints:
#   archive/note.txt
