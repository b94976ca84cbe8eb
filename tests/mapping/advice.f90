! The directives that are advice change no result, and reductions keep their locations.
! PROCS: 1 4
! FLAGS: -O1 -Werror
program advice
  implicit none
  integer, parameter :: n = 12
  integer :: a(n,n), b(n,n), left(n), right(n), index(n), work(4), flat(2,3), i, j, k
  integer :: most, least, i1, j1, i2, j2, bits
  common /store/ flat
!HPF$ SEQUENCE /store/, work
!HPF$ NO SEQUENCE a
!HPF$ PROCESSORS p(4)
!HPF$ PROCESSORS, SUBSET :: half(2)
!HPF$ DISTRIBUTE (BLOCK,BLOCK), SHADOW (1,1:0) :: a, b
!HPF$ DISTRIBUTE left(BLOCK) ONTO p(1:2)
!HPF$ DISTRIBUTE right(BLOCK) ONTO p(3:4)
!HPF$ ASYNCID sending
  forall (i = 1:n, j = 1:n) a(i,j) = mod(i*j, 7)
  index = [(mod(5*i, n) + 1, i = 1, n)]
  b = 0
!HPFJ REFLECT a
!HPF$ INDEPENDENT, NEW(i)
  do j = 2, n
    do i = 1, n
!HPF$ ON HOME(b(i,j)), RESIDENT(b), NEW(work, k) BEGIN
      do k = 1, 1 + mod(i, 4)
        work(k) = a(i,j-1) + k
      end do
      b(i,j) = work(1 + mod(i, 4)) + work(1)
!HPF$ END ON
    end do
  end do
!HPFJ ASYNCHRONOUS (ID=sending), NOBUFFER BEGIN
  left = b(:,2)
!HPFJ END ASYNCHRONOUS
!HPFJ ASYNC (sending) REFLECT b
!HPFJ ASYNCWAIT (ID=sending)
!HPF$ TASK_REGION
!HPF$ ON (p(1:2)), RESIDENT
  left = 2*left
!HPF$ ON (p(3:4)) BEGIN
!HPF$ RESIDENT BEGIN
  right = 3
!HPF$ END RESIDENT
!HPF$ END ON
!HPF$ END TASK_REGION
!HPFJ INDEX_REUSE (n > 1) left
!CDIR NODEP
!CDIR ON_ADB(left)
  do i = 1, n
    right(i) = right(i) + left(index(i))
  end do
  most = -1; least = 99; bits = 0
!HPFJ INDEPENDENT, NEW(i), REDUCTION(FIRSTMAX: most/i1, j1/), REDUCTION(LASTMIN: least/i2, j2/), &
!HPFJ REDUCTION(IEOR: bits)
  do j = 2, n
    do i = 1, n
      if (b(i,j) > most) then
        most = b(i,j); i1 = i; j1 = j
      end if
      if (b(i,j) <= least) then
        least = b(i,j); i2 = i; j2 = j
      end if
      bits = ieor(bits, b(i,j))
    end do
  end do
  print *, sum(b), right, most, i1, j1, least, i2, j2, bits
end program
