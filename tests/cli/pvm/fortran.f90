! The Fortran interface. It prints "done" and nothing else if PVM behaves.
module checks
  implicit none
  include 'fpvm3.h'
  integer :: me, info
contains
  subroutine is(actual, expected, what)
    integer :: actual, expected
    character(*) :: what
    if (actual /= expected) print *, what, ' is ', actual, ', not ', expected
  end subroutine

  subroutine holds(truth, what)
    logical :: truth
    character(*) :: what
    if (.not. truth) print *, 'wrong: ', what
  end subroutine

  subroutine packing
    integer :: buffer, bytes, tag, source, numbers(5) = [1, 2, 3, 4, 5], got(3)
    integer(2) :: short
    integer(8) :: long
    real(8) :: double
    complex :: pair
    character(8) :: word
    call pvmfinitsend(PvmDefault, buffer)
    call pvmfpack(9, numbers, 1, 1, info);  call is(info, PvmBadParam, 'an unknown type')
    call pvmfpack(INTEGER4, numbers, 3, 2, info)
    call pvmfpack(STRING, 'hello', 5, 1, info)
    call pvmfpack(INTEGER2, -7_2, 1, 1, info)
    call pvmfpack(INTEGER8, 123456_8, 1, 1, info)
    call pvmfpack(REAL8, 2.5d0, 1, 1, info)
    call pvmfpack(COMPLEX8, (1.0, -2.0), 1, 1, info)
    call pvmfsend(me, 4, info)
    call pvmftrecv(-1, 4, -1, 0, buffer)
    call pvmfbufinfo(buffer, bytes, tag, source, info)
    call holds(bytes == 44 .and. tag == 4 .and. source == me, 'pvmfbufinfo')
    word = 'xxxxxxxx'
    call pvmfunpack(INTEGER4, got, 3, 1, info)
    call pvmfunpack(STRING, word, 5, 1, info)
    call pvmfunpack(INTEGER2, short, 1, 1, info)
    call pvmfunpack(INTEGER8, long, 1, 1, info)
    call pvmfunpack(REAL8, double, 1, 1, info)
    call pvmfunpack(COMPLEX8, pair, 1, 1, info)
    call holds(all(got == [1, 3, 5]) .and. word == 'helloxxx' .and. short == -7, 'unpacking')
    call holds(long == 123456 .and. double == 2.5d0 .and. pair == (1.0, -2.0), 'unpacking wider items')
    call pvmfunpack(INTEGER4, got, 1, 1, info);  call is(info, PvmNoData, 'unpacking too much')
    call pvmftrecv(-1, -1, 0, 1000, buffer);  call is(buffer, 0, 'pvmftrecv')
    call pvmfpsend(me, 5, word, 3, STRING, info);  call is(info, PvmNotImpl, 'pvmfpsend of a string')
    call pvmfpsend(me, 5, numbers, 2, INTEGER4, info)
    call pvmfprecv(-1, -1, got, 3, INTEGER4, source, tag, bytes, info)
    call holds(got(2) == 2 .and. bytes == 8 .and. tag == 5, 'pvmfprecv')
  end subroutine

  subroutine hosts
    integer :: i, count, formats, daemon, speed, code, tid, parent, flags, times(4)
    character(8) :: name, arch
    count = 0
    do i = 0, 4
      call pvmfconfig(count, formats, daemon, name, arch, speed, info)
      call holds(name == 'node' // achar(48 + mod(i, 4)) .and. arch == 'LINUX64' .and. count == 4, 'pvmfconfig')
    end do
    count = -1
    call pvmfconfig(count, formats, daemon, name, arch, speed, info)
    call holds(name == 'node0' .and. speed == 1000 .and. info == 1, 'pvmfconfig from the start')
    call pvmftasks(me, count, tid, parent, code, flags, name, info)
    call holds(count == 1 .and. tid == me .and. code == daemon .and. info == 1, 'pvmftasks')
    call pvmftidtohost(me, code);  call is(code, daemon, 'pvmftidtohost')
    call pvmfarchcode('SUN4  ', code);  call is(code, PvmNotFound, 'pvmfarchcode')
    call pvmfhostsync(daemon, times(1), times(2), times(3), times(4), info);  call is(info, 0, 'pvmfhostsync')
    call pvmfdelhost('node3  ', info);  call is(info, 0, 'pvmfdelhost')
    do  ! real PVM calls a host failed while it is leaving
      call pvmfmstat('node3', info)
      if (info /= PvmHostFail) exit
    end do
    call is(info, PvmNoHost, 'pvmfmstat')
    call pvmfaddhost('node3', info);  call holds(info > 0, 'pvmfaddhost')
    call pvmfaddhost('node3', info);  call is(info, PvmDupHost, 'pvmfaddhost again')
    call pvmfstartpvmd(' ', 1, info);  call is(info, PvmDupHost, 'pvmfstartpvmd')
  end subroutine

  subroutine mailbox
    integer :: buffer, index, value, context, previous
    call pvmfmkbuf(PvmRaw, buffer)
    call pvmfsetsbuf(buffer, previous)
    call pvmfpack(INTEGER4, 31, 1, 1, info)
    call pvmfputinfo('name  ', buffer, PvmMboxMultiInstance, index)
    call pvmfputinfo('name', buffer, PvmMboxMultiInstance, index);  call is(index, 1, 'pvmfputinfo')
    call pvmfrecvinfo('name', 1, PvmMboxDefault, buffer)
    call pvmfunpack(INTEGER4, value, 1, 1, info);  call is(value, 31, 'pvmfrecvinfo')
    call pvmfdelinfo('name', 2, 0, info);  call is(info, PvmNotFound, 'pvmfdelinfo')
    call pvmfnewcontext(context)
    call pvmfsetcontext(context, previous)
    call pvmfgetcontext(value);  call is(value, context, 'pvmfgetcontext')
    call pvmfsetcontext(previous, value)
    call pvmffreecontext(context, info);  call is(info, 0, 'pvmffreecontext')
  end subroutine

  subroutine together(instance)
    external PvmSum
    integer :: instance, size, values(3), value
    call pvmfbarrier('team', 3, info)
    call pvmfgsize('team', size);  call is(size, 3, 'pvmfgsize')
    call pvmfgetinst('team', me, value);  call is(value, instance, 'pvmfgetinst')
    call pvmfgettid('team', instance, value);  call is(value, me, 'pvmfgettid')
    values = [10, 20, 30]
    call pvmfscatter(value, values, 1, INTEGER4, 1, 'team', 0, info)
    call pvmfgather(values, value + 1, 1, INTEGER4, 2, 'team', 0, info)
    if (instance == 0) call holds(all(values == [11, 21, 31]), 'pvmfscatter and pvmfgather')
    call pvmfreduce(PvmSum, value, 1, INTEGER4, 3, 'team', 0, info)
    if (instance == 0) call is(value, 60, 'pvmfreduce')
    call pvmfbarrier('team', 3, info)
    call pvmflvgroup('team', info)
  end subroutine
end module

program fortran
  use checks
  integer :: parent, tids(2), count, sibling, instance
  character(300) :: path
  call pvmfmytid(me)
  call pvmfsetopt(PvmAutoErr, 0, info)
  call pvmfparent(parent)
  if (parent == PvmNoParent) then
    call packing
    call hosts
    call mailbox
    call pvmfjoingroup(' ', info);  call is(info, PvmNullGroup, 'a blank group')
    call pvmfsiblings(count, 1, sibling);  call is(sibling, PvmNoTask, 'pvmfsiblings')
    call pvmfjoingroup('team   ', instance)
    call get_command_argument(0, path)
    call pvmfspawn(path, PvmDefault, '*', 2, tids, count);  call is(count, 2, 'pvmfspawn')
    call pvmfnotify(PvmTaskExit, 9, 2, tids, info)
    call together(instance)
    call pvmfrecv(-1, 9, info)
    call pvmfrecv(-1, 9, info)
    call pvmfpstat(tids(1), info);  call is(info, PvmNoTask, 'pvmfpstat')
    print '(a)', 'done'
  else
    call pvmfjoingroup('team', instance)
    call together(instance)
  end if
  call pvmfexit(info)
end program
