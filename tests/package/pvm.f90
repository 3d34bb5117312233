! Spawns a copy of itself, which sends a number.
program pvm
  include 'fpvm3.h'
  integer :: parent, child, number, info
  character(4096) :: path
  call pvmfparent(parent)
  if (parent == PvmNoParent) then
    call get_command_argument(0, path)
    call pvmfspawn(path, PvmTaskDefault, '*', 1, child, info)
    call pvmfrecv(child, 1, info)
    call pvmfunpack(INTEGER4, number, 1, 1, info)
    print '(a,i0)', 'PVM in Fortran: ', number
  else
    call pvmfinitsend(PvmDataDefault, info)
    call pvmfpack(INTEGER4, 42, 1, 1, info)
    call pvmfsend(parent, 1, info)
  end if
  call pvmfexit(info)
end program
