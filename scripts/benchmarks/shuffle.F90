! The traffic of `irregular.c shuffle` in Fortran: MPI, or PVM with -DWITH_PVM.
!
!   shuffle shuffle ROUNDS
program shuffle
#ifdef WITH_PVM
  implicit none
  include 'fpvm3.h'
  integer, allocatable :: tids(:)
  integer :: tid, buffer
#else
  use mpi
  implicit none
#endif
  integer, parameter :: most_words = 1024
  integer :: out(most_words), in(most_words), me, tasks, round, rounds, step, from, words, info, i
  integer, volatile :: work = 0
  character(20) :: text

  call get_command_argument(2, text)
  read (text, *) rounds
#ifdef WITH_PVM
  call pvmfsiblings(tasks, 0, tid)
  allocate (tids(0:tasks - 1))
  do i = 0, tasks - 1
    call pvmfsiblings(tasks, i, tids(i))
  end do
  call pvmfmytid(tid)
  me = findloc(tids, tid, 1) - 1
#else
  call mpi_init(info)
  call mpi_comm_rank(mpi_comm_world, me, info)
  call mpi_comm_size(mpi_comm_world, tasks, info)
#endif

  do round = 0, rounds - 1
    do i = 1, int(mod(mix(round, me), 32_8))
      work = work + 1
    end do
    step = 1 + int(mod(mix(round, 7), tasks - 1_8))
    from = modulo(me - step, tasks)
    words = words_of(me)
    out(1) = me
    out(words) = round
#ifdef WITH_PVM
    call pvmfinitsend(pvmdefault, buffer)
    call pvmfpack(integer4, out, words, 1, info)
    call pvmfsend(tids(modulo(me + step, tasks)), round, info)
    call pvmfrecv(tids(from), round, buffer)
    call pvmfunpack(integer4, in, words_of(from), 1, info)
#else
    call mpi_send(out, words, mpi_integer, modulo(me + step, tasks), round, mpi_comm_world, info)
    call mpi_recv(in, most_words, mpi_integer, from, round, mpi_comm_world, mpi_status_ignore, info)
#endif
    if (in(1) /= from .or. in(words_of(from)) /= round) error stop
  end do

#ifdef WITH_PVM
  call pvmfexit(info)
#else
  call mpi_finalize(info)
#endif

contains

  integer(8) function mix(a, b)
    integer, intent(in) :: a, b
    integer(16), parameter :: wrap = 2_16**32
    mix = int(mod(ieor(mod(a * 2654435761_16, wrap), int(b, 16)) * 2246822507_16, wrap), 8)
    mix = ieor(mix, shiftr(mix, 15))
  end function

  integer function words_of(sender)
    integer, intent(in) :: sender
    integer(8) :: chance
    chance = mix(sender, round)
    words_of = 2 + int(shiftr(mod(shiftr(chance, 8), most_words - 1_8), int(mod(chance, 10_8))))
  end function
end program
