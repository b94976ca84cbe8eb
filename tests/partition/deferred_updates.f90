! Rank-one updates wait and are applied as products, in each form that eliminations are written in.
! PROCS: 1 2 6
! TOLERANCE: 1e-5
! FLAGS: -O1 -Werror=replicated
! DUMP defer: LIBRARY_UPDATE(lu(
! DUMP defer: LIBRARY_UPDATE(lower(
! DUMP defer: LIBRARY_UPDATE(upper(
! DUMP defer: LIBRARY_UPDATE(byrow(
! DUMP defer: LIBRARY_UPDATE(single(
! DUMP defer: LIBRARY_UPDATE(odd(
! DUMP-NOT defer: LIBRARY_UPDATE(whole(
! DUMP-NOT defer: LIBRARY_UPDATE(own(
program deferred_updates
  implicit none
  integer, parameter :: n = 301, m = 83
  real(8) :: lu(n,n), lower(0:m-1,-3:m-4), upper(m,m), byrow(m,m), odd(m,m), whole(m,m), own(m,m)
  real :: single(m+9,m)
!HPF$ DISTRIBUTE lu(*,CYCLIC)
!HPF$ DISTRIBUTE (CYCLIC(5),CYCLIC(7)) :: lower, odd
!HPF$ DISTRIBUTE (BLOCK,BLOCK) :: upper, whole, single
!HPF$ DISTRIBUTE (BLOCK,*) :: byrow, own
  real(8) :: t, b(m), x(m), y(m)
  integer :: i, j, k, l, at(1)

  ! partial pivoting, left by a jump
  forall (i = 1:n, j = 1:n) lu(i,j) = (mod(i*j + 3*i, 41) - 15)/25d0
  forall (j = 1:n) lu(mod(17*j, n) + 1,j) = n + mod(j, 5)
  do k = 1, n
    if (k == n - 40) exit
    at = maxloc(abs(lu(k:,k)))
    l = at(1) + k - 1
    do j = 1, n
      t = lu(l,j); lu(l,j) = lu(k,j); lu(k,j) = t
    end do
    t = lu(k,k)
    lu(k+1:,k) = lu(k+1:,k)/t
    forall (i = k+1:n, j = k+1:n) lu(i,j) = lu(i,j) - lu(i,k)*lu(k,j)
  end do
  print *, sum(abs(lu)), sum(lu(n-39:,:)**2), lu(n,n), lu(n-3,n-20)

  ! both triangles, one under other bounds
  forall (i = 1:m, j = 1:m) upper(i,j) = 1/(1 + 0.1d0*(i - j)**2) + merge(2, 0, i == j)
  lower = upper
  byrow = upper
  whole = upper
  own = upper
  do k = 1, m
    t = sqrt(lower(k-1,k-4))
    lower(k-1:,k-4) = lower(k-1:,k-4)/t
    do j = k + 1, m
      do i = j, m
        lower(i-1,j-4) = lower(i-1,j-4) - lower(i-1,k-4)*lower(j-1,k-4)
      end do
    end do
  end do
  k = 1
  do while (k <= m)
    t = sqrt(upper(k,k))
    upper(k,k:) = upper(k,k:)/t
    do i = k + 1, m + 2
      do j = i, m
        upper(i,j) = upper(i,j) - upper(k,i)*upper(k,j)
      end do
    end do
    k = k + 1
  end do
  print *, sum(lower), sum(upper), lower(m-1,m-5), upper(m-1,m), lower(2,9), upper(9,2)

  ! by rows, with a right-hand side
  b = 1
  do k = 1, m - 1
    do i = k + 1, m
      t = byrow(i,k)/byrow(k,k)
      byrow(i,k) = t
      do j = k + 1, m
        byrow(i,j) = byrow(i,j) - t*byrow(k,j)
      end do
      b(i) = b(i) - t*b(k)
    end do
  end do
  print *, sum(byrow), sum(b), byrow(m,m)

  ! two updates in a step, of which one has a moving edge
  single = 1
  do k = 1, 70
    x = [(mod(i*k, 7), i = 1, m)]
    forall (i = 1:m, j = 1:m) single(i+9,j) = real(x(i))*real(x(j)) + single(i+9,j)
    do j = 1, m
      do i = 1, j + k/8
        single(i,j) = single(i,j) + real(i)*real(x(j))
      end do
    end do
    single(k,:) = k
  end do
  print *, sum(dble(single)), single(m+8,m), single(70,3), single(69,m)

  ! infinities and negative zeros outside an update stay as they are
  odd = -0d0
  x = 1
  y = 2
  y(40) = huge(t)
  y = y*y
  do k = 1, 30
    forall (i = k:2*k, j = 2*k:m:1) odd(i,j) = odd(i,j) + x(i)*y(j)
    odd(k+3,:) = -0d0
  end do
  print *, count(odd /= odd), count(odd > huge(t)), count(sign(1d0, odd) < 0), sum(odd(:,41))

  ! a step that needs the whole matrix, and a nest that reads what it writes
  do k = 1, 9
    t = 1/maxval(whole)
    forall (i = k+1:m, j = k+1:m) whole(i,j) = whole(i,j) - t*whole(i,k)*whole(k,j)
  end do
  do k = 1, 9
    do j = 1, m
      do i = 1, m
        own(i,j) = own(i,j) + own(i,k)*(0.01d0*x(j))
      end do
    end do
  end do
  print *, sum(whole), sum(own)
end program
