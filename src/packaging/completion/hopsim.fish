# Completion for fish. hopsim itself knows what may come next.
function __hopsim_complete
    set -l words (commandline --current-process --cut-at-cursor --tokenize)
    set -l typed (commandline --current-token --cut-at-cursor)
    set -l answer (command hopsim --complete $words[2..] "$typed" 2>/dev/null)
    string join \n -- $answer[2..]
    set -l option (string match --regex -- '^--[^=]*=' "$typed")
    set -l path (string replace -- "$option" '' "$typed")
    switch "$answer[1]"
        case files
            string join \n -- "$option"(__fish_complete_path "$path")
        case folders
            string join \n -- "$option"(__fish_complete_directories "$path")
    end
end
complete --command hopsim --no-files --arguments '(__hopsim_complete)'
