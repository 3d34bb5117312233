#compdef hopsim
# hopsim itself knows what may come next.
local -a answer offers keys
local result=1
answer=("${(@f)$(command hopsim --complete "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)}")
offers=("${(@)${(@)answer[2,-1]//:/\\:}%$'\t'}")
offers=("${(@)offers/$'\t'/:}")
keys=(${(M)offers:#*=})
offers=(${offers:#*=})
_describe value offers -- keys -S '' && result=0

compset -P '--*='
case $answer[1] in
  files) _files && result=0 ;;
  folders) _files -/ && result=0 ;;
esac
return result
