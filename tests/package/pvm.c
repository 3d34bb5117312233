// Spawns a copy of itself, which doubles a number.
#include <pvm3.h>
#include <stdio.h>

int main(int argc, char** argv) {
  int number = 21, peer = pvm_parent();
  const int is_first = peer == PvmNoParent;
  if (is_first) {
    if (argc < 1 || pvm_spawn(argv[0], NULL, PvmTaskDefault, "", 1, &peer) != 1) return 1;
    pvm_psend(peer, 1, &number, 1, PVM_INT);
  }
  pvm_recv(peer, 1);
  pvm_upkint(&number, 1, 1);
  if (is_first) {
    printf("PVM in C: %d\n", number);
  } else {
    number *= 2;
    pvm_psend(peer, 1, &number, 1, PVM_INT);
  }
  return pvm_exit();
}
