# Completes @PROGRAM@ in fish.

function __@PROGRAM@_is --description 'Whether the line so far names this command'
    set -l found @PROGRAM@
    set -l words (commandline -opc)
    for i in (seq 2 (count $words))
        contains -- $words[(math $i - 1)] @VALUED@; and continue
        switch "$found $words[$i]"
@STEPS@
        end
    end
    test "$found" = "$argv"
end

complete -c @PROGRAM@ -f
@RULES@
