# An MCP server so small that hundreds fit on one machine. It lists the tools in the file $1, and runs none.
while read -r line; do
  id=${line#*\"id\":}
  case $line in
    *'"initialize"'*) result='{"protocolVersion":"2025-11-25","capabilities":{"tools":{}}}' ;;
    *'"tools/list"'*) read -r result <"$1" ;;
    *) continue ;;
  esac
  printf '{"jsonrpc":"2.0","id":%s,"result":%s}\n' "${id%%,*}" "$result"
done
